package regex

import (
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
)

type kind uint8

const (
	kEmpty       kind = iota
	kText             // chars
	kSet              // one character of set
	kConcat           // each of subs
	kAlternation      // one of subs
	kRepeat           // subs[0], min to max times
	kCapture          // subs[0], as group
	kOptions          // (?i:subs[0]); matches as subs[0] does
	kAtomic           // (?>subs[0])
	kAhead            // (?=subs[0]), or negated
	kBehind           // (?<=subs[0]), or negated
	kAbsent           // (?~subs[0])
	kAnchor           // anchor
	kBackref          // the text of one of refs
	kCall             // \g<group>
	kCondition        // subs[0] if one of refs has matched, else subs[1]
	kKeep             // \K
	kGrapheme         // \X
)

type anchor uint8

const (
	lineStart       anchor = iota // ^
	lineEnd                       // $
	textStart                     // \A
	textEnd                       // \z
	lastLineEnd                   // \Z
	searchStart                   // \G
	wordBoundary                  // \b
	notWordBoundary               // \B
)

// unbounded is the max of a repeat such as *, and the length of what it matches.
const unbounded = tooBig

// A node is part of a parsed pattern. Its kind says which fields count.
type node struct {
	kind      kind
	anchor    anchor
	fold      bool // text or a back-reference ignores case
	negated   bool
	lazy      bool
	ascii     bool // a word boundary knows ASCII words only
	leveled   bool // \k<name+level>
	grouped   bool // written (?:...), so closed to more characters
	sameWidth bool // text folds case only character for character
	min, max  int
	group     int
	level     int
	name      string // of a capture, or the name that a reference used
	refs      []int
	chars     []uint32
	set       set
	subs      []*node
	summary   *summary
}

func wrap(k kind, subs ...*node) *node { return &node{kind: k, subs: subs} }

func text(chars ...uint32) *node { return &node{kind: kText, chars: chars} }

// A tree is a pattern parsed for one encoding.
type tree struct {
	enc       charset.Encoding
	root      *node
	groups    []*node // by number; 0 is the whole pattern
	names     []Name
	nameIndex map[string]int
	warnings  []Warning
	called    []bool // by group number: the target of a \g; nil without calls
	readsBack bool   // has back-references or conditions
	leveled   bool   // has a back-reference with a level
}

// outline returns t with none of its nodes.
func (t *tree) outline() *tree {
	outline := *t
	outline.root, outline.groups = nil, make([]*node, len(t.groups))
	return &outline
}

func (t *tree) groupsNamed(name string) []int {
	if i, ok := t.nameIndex[name]; ok {
		return t.names[i].Groups
	}
	return nil
}

// walk visits n and all below it, parents first.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, sub := range n.subs {
		sub.walk(visit)
	}
}

// linear reports whether CRuby promises linear time for n, which lies within a
// look-around or an atomic group if that is the kind of within.
func (n *node) linear(within kind, inCounted bool) bool {
	switch n.kind {
	case kBackref, kCall, kCondition, kAbsent, kGrapheme:
		return false
	case kCapture, kAtomic:
		if within != kEmpty {
			return false
		}
		if n.kind == kAtomic {
			within = kAtomic
		}
	case kAhead, kBehind:
		if n.kind == kBehind && !n.negated {
			break
		}
		if within == kAtomic {
			return false
		}
		within = kAhead
	case kRepeat:
		if n.max == 0 {
			return true
		}
		if n.countedByOnigmo() {
			if inCounted {
				return false
			}
			inCounted = true
		}
	}
	for _, sub := range n.subs {
		if !sub.linear(within, inCounted) {
			return false
		}
	}
	return true
}

// countedByOnigmo estimates whether Onigmo would run a repeat with a counter,
// rather than copy its body. It cannot memoise one counter inside another, and
// an empty round ends a counted loop even before its minimum.
func (n *node) countedByOnigmo() bool {
	copies := n.max
	if n.max == unbounded {
		copies = n.min
	}
	if copies <= 1 {
		return false
	}
	size := 0
	n.subs[0].walk(func(n *node) {
		switch n.kind {
		case kText:
			size += 1 + len(n.chars)
		case kSet:
			// . and \w are one opcode; most other sets carry a bitmap.
			if size++; !n.set.has(maxCode) && !slices.Equal(n.set, posixClasses[0].ascii) {
				size += 32
			}
		case kConcat, kOptions:
		default:
			size += 5
		}
	})
	return n.lazy && n.max != unbounded || (size+5)*copies > 50
}
