package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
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

func (t *Thread) showArguments(c *calling) *givenArguments {
	args := c.args()
	given := &givenArguments{shown: t.showAll(args[:min(len(args), shownArguments)]), positional: len(args) - len(c.keywords), keywords: c.keywords, kwSplat: c.kwSplat}
	if c.kwSplat {
		given.positional--
	}
	given.loneArray = len(args) == 1 && args[0].Is(object.KindArray)
	for i := given.positional; i < len(given.shown); i++ {
		if c.kwSplat {
			given.shown[i] = "**" + given.shown[i]
		} else {
			given.shown[i] = c.keywords[i-given.positional].Name() + ": " + given.shown[i]
		}
	}
	return given
}

// noteBinding describes the frame that a call with the given arguments has just pushed.
func (t *Thread) noteBinding(f *frame, given *givenArguments) {
	source := f.code.iseq
	n := recording.Note{Kind: recording.NoteBind, Code: t.recorder.codeID(source), Given: given.shown, Slots: t.showAll(f.values(valueSize, int32(source.Params.Size)))}
	var parts []string
	for i, v := range n.Slots {
		if source.Locals[i] != iseq.Hidden {
			parts = append(parts, source.Locals[i]+" = "+v)
		}
	}
	text := source.Label + " starts"
	if parts != nil {
		text += " with " + strings.Join(parts, ", ")
	}
	optional := max(0, slices.Index(f.code.entries, f.pc))
	if source.Params.Opt() > 0 {
		n.Entry = source.Params.OptEntries[optional]
		text += fmt.Sprintf(", at %04d, since %d of %d optional arguments were given", source.PC(n.Entry), optional, source.Params.Opt())
	}
	for i := range given.shown {
		for _, slot := range given.slotsOf(i, f, optional) {
			n.Routes = append(n.Routes, [2]int{i, slot})
		}
	}
	t.recorder.note(n, "%s", text)
}

// slotsOf returns the parameters of f that argument i has reached.
func (given *givenArguments) slotsOf(i int, f *frame, optional int) (slots []int) {
	params := &f.code.iseq.Params
	count, filled := given.positional, params.Lead+optional
	switch {
	case params.Has(iseq.Forwardable):
		return []int{slices.Index(f.code.iseq.Locals, "...")}
	case given.loneArray && f.code.autosplat && f.flags&(frameKind|flagLambda) == frameBlock:
		for slot := range params.Size {
			if slot < filled || params.Has(iseq.HasRest) && slot == params.RestIndex || slot >= params.PostStart && slot < params.PostStart+params.Post {
				slots = append(slots, slot)
			}
		}
		return slots
	case !params.Has(iseq.HasKw | iseq.HasKwRest):
		if i = min(i, count); given.keywords != nil || given.kwSplat {
			count++ // as one Hash
		}
	case i >= count:
		for at, name := range f.code.keywords {
			if given.kwSplat || name == given.keywords[i-count] {
				slots = append(slots, params.Keywords.BitsIndex-len(f.code.keywords)+at)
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
