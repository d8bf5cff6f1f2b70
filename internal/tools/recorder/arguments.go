package recorder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// shownArguments bounds a note on a call that splats a huge array.
const shownArguments = 16

// givenArguments are those of a call, as they were before binding moved them.
type givenArguments struct {
	shown      []string // at most shownArguments
	positional int
	keywords   []*object.Symbol
	kwSplat    bool
	loneArray  bool
}

// Binding implements vm.Observer.
func (r *Recorder) Binding(t *vm.Thread, c vm.Staged) func(*vm.Frame) {
	r.follow(t)
	args := c.Values
	given := &givenArguments{shown: r.showAll(args[:min(len(args), shownArguments)]), positional: len(args) - len(c.Keywords), keywords: c.Keywords, kwSplat: c.KwSplat}
	if c.KwSplat {
		given.positional--
	}
	given.loneArray = len(args) == 1 && args[0].Is(object.KindArray)
	for i := given.positional; i < len(given.shown); i++ {
		if c.KwSplat {
			given.shown[i] = "**" + given.shown[i]
		} else {
			given.shown[i] = nameOf(c.Keywords[i-given.positional]) + ": " + given.shown[i]
		}
	}
	return func(f *vm.Frame) { r.noteBinding(f, given) }
}

// noteBinding describes the frame that a call with the given arguments has just pushed.
func (r *Recorder) noteBinding(f *vm.Frame, given *givenArguments) {
	source := f.Code().ISeq
	n := recording.Note{Kind: recording.NoteBind, Code: r.codeID(source), Given: given.shown, Slots: r.showAll(f.Locals()[:source.Params.Size])}
	var parts []string
	for i, v := range n.Slots {
		if source.Locals[i] != iseq.Hidden {
			parts = append(parts, r.Codes[n.Code].Local(i)+" = "+v)
		}
	}
	text := labelOf(source) + " starts"
	if parts != nil {
		text += " with " + strings.Join(parts, ", ")
	}
	optional := max(0, slices.Index(f.Code().Entries, f.PC()))
	if source.Params.Opt() > 0 {
		n.Entry = source.Params.OptEntries[optional]
		text += fmt.Sprintf(", at %04d, since %d of %d optional arguments were given", source.PC(n.Entry), optional, source.Params.Opt())
	}
	for i := range given.shown {
		for _, slot := range given.slotsOf(i, f, optional) {
			n.Routes = append(n.Routes, [2]int{i, slot})
		}
	}
	r.note(n, "%s", text)
}

// slotsOf returns the parameters of f that argument i has reached.
func (given *givenArguments) slotsOf(i int, f *vm.Frame, optional int) (slots []int) {
	params := &f.Code().ISeq.Params
	count, filled := given.positional, params.Lead+optional
	switch {
	case params.Has(iseq.Forwardable):
		return []int{slices.Index(f.Code().ISeq.Locals, "...")}
	case given.loneArray && f.Code().Autosplat && f.Kind() == vm.FrameBlock && !f.IsLambda():
		for slot := range params.Size {
			if slot < filled || params.Has(iseq.HasRest) && slot == params.RestIndex || slot >= params.PostStart && slot < params.PostStart+params.Post {
				slots = append(slots, slot)
			}
		}
		return slots
	case !params.Has(iseq.HasKw | iseq.HasKwRest):
		i = min(i, count)
		if given.keywords != nil || given.kwSplat {
			count++ // as one Hash
		}
	case i >= count:
		for at, name := range f.Code().Keywords {
			if given.kwSplat || name == given.keywords[i-count] {
				slots = append(slots, params.Keywords.BitsIndex-len(f.Code().Keywords)+at)
			}
		}
		if params.Has(iseq.HasKwRest) && (given.kwSplat || slots == nil) {
			slots = append(slots, params.Keywords.RestIndex)
		}
		return slots
	}
	firstPost := filled
	if params.Has(iseq.HasRest) {
		firstPost = max(filled, count-params.Post)
	}
	switch {
	case i < filled:
		return []int{i}
	case i < firstPost:
		return []int{params.RestIndex}
	case i < firstPost+params.Post:
		return []int{params.PostStart + i - firstPost}
	}
	return nil // a block drops it
}
