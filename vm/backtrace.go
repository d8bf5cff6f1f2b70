package vm

import (
	"fmt"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// Location is one line of a backtrace. It is cheap to record; its text is made on demand.
type Location struct {
	iseq   *iseq.ISeq       // for a Go method, that of the Ruby code that called it, if any
	method *object.Callable // nil outside any method
	at     int32            // the index of the instruction, or -1 while arguments are being bound
	cfunc  bool
}

// line returns the source line that f is at.
func (f *Frame) line() int {
	if f.pc == nil { // still binding its arguments
		return f.code.ISeq.FirstLine
	}
	return int(f.code.ISeq.Insns[f.pc.At].Line)
}

func (f *Frame) index() int32 {
	if f.pc == nil {
		return -1
	}
	return int32(f.pc.At)
}

// Backtrace returns up to limit locations, or all if that is Unlimited, after
// the innermost skip. It returns nil if there are fewer than skip.
func (t *Thread) Backtrace(skip, limit int) []Location { return backtraceFrom(t.cf, skip, limit) }

func backtraceFrom(f *Frame, skip, limit int) []Location {
	room := f.depth
	if limit != Unlimited {
		room = min(room, limit)
	}
	locations := make([]Location, 0, room)
	placed := 0 // a Go method takes the place of the Ruby code further down
	for ; f != nil && (len(locations) != limit || skip > 0 || placed < len(locations)); f = f.caller {
		var here Location
		switch {
		case f.code != nil && !f.code.Builtin:
			here = Location{f.code.ISeq, f.Outermost().method, f.index(), false}
			for ; placed < len(locations); placed++ {
				locations[placed].iseq, locations[placed].at = here.iseq, here.at
			}
			for f.Kind() == FrameRescue { // a clause is shown as the code that it is part of
				f = f.caller
			}
		case f.method != nil && f.Kind() != FrameIFunc && f.flags&flagUnseen == 0 && !f.method.Owner.IsHidden():
			here = Location{method: f.method, cfunc: true}
		default:
			continue
		}
		if skip > 0 {
			skip--
		} else if len(locations) != limit {
			locations = append(locations, here)
			if !here.cfunc {
				placed++
			}
		}
	}
	if skip > 0 {
		return nil
	}
	return locations
}

// CallerLocation returns where the nearest Ruby code is, if there is any.
func (t *Thread) CallerLocation() (Location, bool) {
	f := t.RubyFrame()
	if f == nil {
		return Location{}, false
	}
	return Location{f.code.ISeq, f.Outermost().method, f.index(), false}, true
}

// ISeq returns the code that the location is in, or nil.
func (l Location) ISeq() *iseq.ISeq { return l.iseq }

// Path returns the file name as __FILE__ gives it.
func (l Location) Path() string {
	if l.iseq == nil {
		return "garv"
	}
	return l.iseq.Path
}

// Line returns the line number.
func (l Location) Line() int {
	if in := l.Instruction(); in != nil {
		return int(in.Line)
	} else if l.iseq != nil {
		return l.iseq.FirstLine
	}
	return 0
}

// Instruction returns the instruction that was running, or nil if none had begun.
func (l Location) Instruction() *iseq.Insn {
	if l.iseq == nil || l.at < 0 {
		return nil
	}
	return &l.iseq.Insns[l.at]
}

// BaseLabel returns the bare name of the method, class body or file.
func (l Location) BaseLabel() string {
	if l.cfunc && l.method.Builtin { // each name of a built-in is a method of its own
		return l.method.Name.Name()
	}
	if l.cfunc {
		return l.method.Def.OriginalName.Name()
	}
	return l.iseq.BaseLabel
}

// Label describes the code, as in "block in Shop#total".
func (l Location) Label() string {
	if l.cfunc {
		return Qualify(l.method, l.BaseLabel())
	}
	blocks, scope := 0, l.iseq
	for ; scope.Type.SeesParent() && scope.Type != iseq.Main && scope.Parent != nil; scope = scope.Parent {
		if scope.Type == iseq.Block {
			blocks++
		}
	}
	label := scope.Label
	if scope.Type == iseq.Method && l.method != nil {
		label = Qualify(l.method, label)
	}
	switch blocks {
	case 0:
		return label
	case 1:
		return "block in " + label
	}
	return fmt.Sprintf("block (%d levels) in %s", blocks, label)
}

// Qualify puts the owner of a method before its name, if the owner has a proper name.
func Qualify(method *object.Callable, name string) string {
	owner, separator := method.Owner, "#"
	if attached, ok := owner.Attached().AsClass(); ok {
		owner, separator = attached, "."
	}
	if !owner.HasPermanentName() {
		return name
	}
	return owner.Name().View() + separator + name
}

// String returns the location as a line of a backtrace.
func (l Location) String() string {
	if l.Line() == 0 {
		return fmt.Sprintf("%s:in '%s'", l.Path(), l.Label())
	}
	return fmt.Sprintf("%s:%d:in '%s'", l.Path(), l.Line(), l.Label())
}
