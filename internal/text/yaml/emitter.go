package yaml

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Emitter writes a stream. Layout depends on what comes later, such as
// whether a collection is empty, so it gathers each document before it writes any of it.
type Emitter struct {
	Indentation int // from 2 to 9
	Width       int // the column after which lines are folded: negative for none, and 0 for 80
	Canonical   bool

	started, ended bool
	documents      int
	events         []Event
	open           []level
	openEnded      openEnd
}

// A level is an open document or collection, with the number of nodes that it has so far.
type level struct {
	end   Kind
	nodes int
}

// An openEnd tells what the last document lacked, which a "..." may have to make up for.
type openEnd uint8

const (
	closed       openEnd = iota
	noMarker             // so directives cannot follow
	keptNewlines         // it ended in a "|+" scalar
)

// Emit takes the next event, and returns any text that is now complete.
func (e *Emitter) Emit(event Event) ([]byte, error) {
	if err := e.check(&event); err != nil {
		return nil, err
	}
	switch event.Kind {
	case StreamStart:
		e.started = true
		return nil, nil
	case StreamEnd:
		e.ended = true
		if e.openEnded == keptNewlines {
			return []byte("...\n"), nil
		}
		return nil, nil
	}
	e.events = append(e.events, event)
	if len(e.open) > 0 {
		e.open[len(e.open)-1].nodes++
	}
	switch event.Kind {
	case DocumentStart, SequenceStart, MappingStart:
		e.open = append(e.open, level{end: event.Kind + 1})
	case DocumentEnd, SequenceEnd, MappingEnd:
		e.open = e.open[:len(e.open)-1]
	}
	if event.Kind != DocumentEnd {
		return nil, nil
	}
	w := layout{Emitter: e, rest: e.events, step: max(e.Indentation, 2), width: e.Width, spaced: true, fresh: true}
	if w.width < 0 {
		w.width = math.MaxInt
	} else if w.width <= 2*w.step {
		w.width = 80
	}
	w.document()
	e.events = e.events[:0]
	e.documents++
	return w.out, nil
}

// check refuses an event that is out of order, or that could not be read back.
func (e *Emitter) check(event *Event) error {
	switch {
	case e.ended:
		return errors.New("expected nothing after STREAM-END")
	case !e.started && event.Kind != StreamStart:
		return errors.New("expected STREAM-START")
	case !e.started || len(e.open) == 0 && event.Kind == StreamEnd:
		return nil
	case len(e.open) == 0 && event.Kind == DocumentStart:
		return event.Directives.check()
	case len(e.open) == 0:
		return errors.New("expected DOCUMENT-START or STREAM-END")
	}
	top := e.open[len(e.open)-1]
	switch {
	case top.end == DocumentEnd && top.nodes == 1:
		if event.Kind != DocumentEnd {
			return errors.New("expected DOCUMENT-END")
		}
		return nil
	case event.Kind == top.end && (top.end == SequenceEnd || top.end == MappingEnd && top.nodes%2 == 0):
		return nil
	case !slices.Contains([]Kind{Scalar, Alias, SequenceStart, MappingStart}, event.Kind):
		return errors.New("expected SCALAR, SEQUENCE-START, MAPPING-START, or ALIAS")
	case len(e.open) > MaxDepth+1:
		return errors.New("exceeded the greatest depth of nesting")
	}
	return event.checkNode()
}

func isWord(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf || !isWordByte(byte(r)) })
}

func (e *Event) checkNode() error {
	switch {
	case e.Kind == Alias && e.Anchor == "":
		return errors.New("alias value must not be empty")
	case e.Kind == Alias && !isWord(e.Anchor):
		return errors.New("alias value must contain alphanumerical characters only")
	case !isWord(e.Anchor):
		return errors.New("anchor value must contain alphanumerical characters only")
	case e.Kind == Scalar && e.Tag == "" && !e.Implicit && !e.Quoted:
		return errors.New("neither tag nor implicit flags are specified")
	case !utf8.ValidString(e.Value) || !utf8.ValidString(e.Tag):
		return errors.New("invalid byte sequence in UTF-8")
	}
	return nil
}

func (d *Directives) check() error {
	if d == nil {
		return nil
	}
	if len(d.Version) > 0 && (d.Version[0] != 1 || d.Version[1] != 1 && d.Version[1] != 2) {
		return errors.New("incompatible %YAML directive")
	}
	for i, tag := range d.Tags {
		switch {
		case tag.Handle == "":
			return errors.New("tag handle must not be empty")
		case tag.Handle[0] != '!':
			return errors.New("tag handle must start with '!'")
		case !strings.HasSuffix(tag.Handle, "!"):
			return errors.New("tag handle must end with '!'")
		case !isWord(strings.TrimSuffix(tag.Handle[1:], "!")):
			return errors.New("tag handle must contain alphanumerical characters only")
		case tag.Prefix == "":
			return errors.New("tag prefix must not be empty")
		case slices.ContainsFunc(d.Tags[:i], func(other TagDirective) bool { return other.Handle == tag.Handle }):
			return errors.New("duplicate %TAG directive")
		}
	}
	return nil
}
