// Package regex matches Ruby's regular expressions, with the syntax, semantics
// and messages of Onigmo. It knows nothing of the VM.
//
//	source --unescape--> text --parse--> tree --compile--> program --run--> groups
//
// Unescaping settles the regexp's encoding. Parsing finds every error, so
// [Compile] stops there, and a program is generated when a subject of some
// encoding first needs one.
//
// The matcher backtracks. Where a pattern offers two ways on, it pushes a
// choice and takes the first; a failure pops the newest choice. Captures and
// loop counters are registers, whose old values go on a trail so that popping a
// choice can put them back. Both stacks are slices: the subject's length never
// turns into Go recursion. Most choices are never pushed, because the compiler
// knows which bytes each way can begin with. In /\d+:/ the digits are not given
// back one by one, since no digit is a colon.
//
// A search that does far more work than its subject warrants, as /(a|aa)*b/ does
// on a row of a's, starts over with a second program, which remembers the
// positions at which each choice has failed and never tries one twice. That
// makes the search linear, at no cost to patterns that behave.
package regex

import (
	"slices"
	"strings"
	"weak"

	"github.com/garv-vm/garv/internal/text/charset"
)

// Options are the bits of Regexp#options.
type Options uint16

// The options, with the values of Regexp's constants.
const (
	IgnoreCase    Options = 1
	Extended      Options = 2
	Multiline     Options = 4
	FixedEncoding Options = 16
	NoEncoding    Options = 32
)

// Limits on a pattern, which are Onigmo's.
const (
	maxNesting = 4095
	maxRepeat  = 100000
	maxGroups  = 32767
)

// An Error is a fault in a pattern. Its text is the part of RegexpError's
// message that comes before ": /source/flags".
type Error string

func (e Error) Error() string { return string(e) }

// A Warning is about a legal but doubtful pattern.
type Warning struct {
	Message string // complete, with the pattern
	Verbose bool   // shown only when $VERBOSE is true
}

// A Name is the name of one or more groups.
type Name struct {
	Name   string // in the regexp's encoding
	Groups []int  // ascending
}

// A Regexp is a valid pattern. It caches its programs, so calls that use one
// Regexp must not run in parallel.
type Regexp struct {
	source    string
	unescaped []byte
	options   Options
	enc       charset.Encoding
	tree      *tree // its outline, parsed for enc
	// The nodes are many times the size of the source, and wanted only to compile.
	whole    weak.Pointer[tree]
	programs []*program
}

// Compile checks a pattern whose source is in the encoding enc. Any error is an
// [Error].
func Compile(source string, enc charset.Encoding, options Options) (*Regexp, error) {
	if enc.Dummy() {
		return nil, Error("can't make regexp with dummy encoding")
	}
	if options&NoEncoding != 0 && enc != charset.Binary {
		if enc.Scan([]byte(source)) != charset.SevenBit {
			return nil, Error("/.../n has a non escaped non ASCII character in non ASCII-8BIT script")
		}
		enc = charset.Binary
	}
	u, err := unescape(source, enc, options)
	if err != nil {
		return nil, err
	}
	switch {
	case u.fixed && u.fixedTo != enc && options&(FixedEncoding|NoEncoding) != 0:
		return nil, Error("incompatible character encoding")
	case u.fixed:
		enc = u.fixedTo
		options |= FixedEncoding
	case options&FixedEncoding == 0:
		enc = charset.USASCII
	}
	t, err := parse(u.out, enc, options)
	if err != nil {
		return nil, err
	}
	return &Regexp{source: source, unescaped: u.out, options: options, enc: enc, tree: t.outline(), whole: weak.Make(t)}, nil
}

// Check is for a parser of Ruby: it validates a literal, and returns the group
// names that =~ turns into local variables. It generates no program.
func Check(source string, enc charset.Encoding, options Options) ([]Name, []Warning, error) {
	re, err := Compile(source, enc, options)
	if err != nil {
		return nil, nil, err
	}
	return re.Names(), re.Warnings(), nil
}

// FixedTo returns the encoding that a part of an interpolated pattern demands, if any.
func FixedTo(part string, enc charset.Encoding, options Options) (charset.Encoding, bool, error) {
	u, err := unescape(part, enc, options)
	if err != nil {
		return enc, false, err
	}
	return u.fixedTo, u.fixed, nil
}

// Source returns the pattern as it was given.
func (re *Regexp) Source() string { return re.source }

// Options returns the options given, and FixedEncoding too if the pattern holds
// anything that is not ASCII.
func (re *Regexp) Options() Options { return re.options }

// Encoding returns Regexp#encoding: US-ASCII, unless the encoding is fixed.
func (re *Regexp) Encoding() charset.Encoding { return re.enc }

// NumGroups returns the number of capture groups, not counting the whole match.
func (re *Regexp) NumGroups() int { return len(re.tree.groups) - 1 }

// Names returns the group names in order of first appearance. The caller must
// not change them.
func (re *Regexp) Names() []Name { return re.tree.names }

// GroupsNamed returns the numbers of the groups with this name, or nil. Ruby
// uses the last of them that took part in a match.
func (re *Regexp) GroupsNamed(name string) []int { return re.tree.groupsNamed(name) }

// Warnings returns what is doubtful about the pattern.
func (re *Regexp) Warnings() []Warning { return re.tree.warnings }

// LinearTime answers Regexp.linear_time?.
func (re *Regexp) LinearTime() bool {
	t, _ := re.parsed(re.enc) // it has been parsed before
	return t.root.linear(kEmpty, false)
}

// Prepare reports whether the pattern is valid for subjects in enc. Searching
// returns the same error; a caller may want to tell it from a poll's.
func (re *Regexp) Prepare(enc charset.Encoding) error {
	_, err := re.program(enc, false)
	return err
}

// program returns the program for a subject. A pattern that is all ASCII adopts
// the subject's encoding, which changes the meaning of . or [[:alpha:]].
func (re *Regexp) program(enc charset.Encoding, ascii bool) (*program, error) {
	if re.options&FixedEncoding != 0 || ascii {
		enc = re.enc
	}
	for _, p := range re.programs {
		if p.enc == enc {
			return p, nil
		}
	}
	t, err := re.parsed(enc)
	if err != nil {
		return nil, err
	}
	p := compile(t, false)
	p.of = re
	re.programs = append(slices.Clip(re.programs), p)
	return p, nil
}

// printable writes text the way Onigmo's messages quote it.
func printable(text []byte, enc charset.Encoding, escapeSlash bool) string {
	const hex = "0123456789abcdef"
	var b strings.Builder
	for len(text) > 0 {
		c, n := text[0], enc.CharLen(text)
		switch {
		case c == '\\' && len(text) > 1 && enc.MinLen() == 1:
			n += enc.CharLen(text[1:])
			b.Write(text[:n])
		case c == '/' && escapeSlash:
			b.WriteString(`\/`)
		case enc.MinLen() == 1 && (n > 1 || ' ' <= c && c < 0x7f || '\t' <= c && c <= '\r'):
			b.Write(text[:n])
		default:
			for _, c := range text[:n] {
				b.Write([]byte{'\\', 'x', hex[c>>4], hex[c&15]})
			}
		}
		text = text[n:]
	}
	return b.String()
}

// parsed returns the whole tree for subjects in enc.
func (re *Regexp) parsed(enc charset.Encoding) (*tree, error) {
	if t := re.whole.Value(); t != nil && enc == re.enc {
		return t, nil
	}
	if enc == re.enc {
		return parse(re.unescaped, enc, re.options)
	}
	u, err := unescape(re.source, enc, re.options)
	if err != nil {
		return nil, err
	}
	return parse(u.out, enc, re.options)
}
