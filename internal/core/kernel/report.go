package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// How an exception is shown: detailed_message, full_message, and the report of one that nothing rescued.

const (
	bold       = "\x1b[1m"
	underlined = "\x1b[1;4m"
	plain      = "\x1b[m"
)

var (
	idDetailedMessage = object.Intern("detailed_message")
	idHighlight       = object.Intern("highlight")
	idOrder           = object.Intern("order")
)

// BacktraceLimit holds the value of --backtrace-limit, if that was given.
var BacktraceLimit = vm.NewState[*int]()

// An Adviser adds to what detailed_message says.
type Adviser interface {
	// Advice returns the lines that follow message.
	Advice(t *vm.Thread, e *vm.Exception, message string, keywords *object.Hash) string
	// Highlights reports whether e is highlighted when the caller has not said.
	Highlights(t *vm.Thread, e *vm.Exception) bool
}

// Advisers holds the Adviser of a VM, if it has one.
var Advisers = vm.NewState[Adviser]()

func callStderr(t *vm.Thread, method string, args ...Value) error {
	stderr, err := t.GetGlobal("$stderr")
	if err == nil {
		_, err = t.Call(stderr, object.Intern(method), args...)
	}
	return err
}

func exceptionToTTY(t *vm.Thread, _ Value) (Value, error) {
	stderr, err := t.GetGlobal("$stderr")
	if err != nil {
		return object.Nil, err
	}
	if !t.FindMethod(t.ClassOf(stderr), object.Intern("tty?")).Builtin {
		return object.False, nil
	}
	return t.Call(stderr, object.Intern("tty?"))
}

func highlightOption(t *vm.Thread, keywords *object.Hash) (Value, error) {
	v := orNil(keywords.Keyword(idHighlight))
	if v.Truthy() && v != object.True {
		return v, t.ArgumentError("expected true or false as highlight: %s", t.Describe(v))
	}
	return v, nil
}

func exceptionDetailedMessage(t *vm.Thread, self Value, _ []Value, keywords *object.Hash) (Value, error) {
	highlight, err := highlightOption(t, keywords)
	if err != nil {
		return object.Nil, err
	}
	message, err := t.CheckCall(self, idMessage)
	if err != nil {
		return object.Nil, err
	}
	text, err := t.CheckString(orNil(message))
	if text == nil || text.Len() == 0 {
		text, _ = object.Str("").AsString()
	}
	advice, highlighted := "", highlight.Truthy()
	if e, ok := vm.AsException(self); ok && *Advisers.Of(t.VM) != nil && err == nil {
		adviser := *Advisers.Of(t.VM)
		advice = adviser.Advice(t, e, text.String(), keywords)
		highlighted = highlighted || keywords.Keyword(idHighlight).IsUndef() && adviser.Highlights(t, e)
	}
	lines := strings.Split(advice, "\n")
	for i, line := range lines {
		if line != "" && highlighted {
			lines[i] = bold + line + plain
		}
	}
	return object.StringIn(decorate(t, self, text.View(), highlighted)+strings.Join(lines, "\n"), text.Encoding()).Value(), err
}

// decorate puts the class of e after the first line of its message.
func decorate(t *vm.Thread, e Value, message string, highlight bool) string {
	style := func(code, text string) string {
		if !highlight || text == "" {
			return text
		}
		return code + text + plain
	}
	class := t.RealClassOf(e)
	name := t.ModuleName(class)
	switch {
	case message == "" && class == t.Classes.RuntimeError:
		return style(underlined, "unhandled exception")
	case message == "":
		return style(underlined, name)
	}
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		if i == 0 && class.Name() != nil && highlight {
			lines[i] = bold + line + " (" + style(underlined, name) + style(bold, ")")
		} else if i == 0 && class.Name() != nil {
			lines[i] += " (" + name + ")"
		} else {
			lines[i] = style(bold, line)
		}
	}
	if len(lines) == 2 && lines[1] == "" {
		return lines[0]
	}
	return strings.Join(lines, "\n")
}

// A report is an exception with its backtrace and causes, as text.
type report struct {
	t         *vm.Thread
	keywords  *object.Hash // for detailed_message
	highlight bool
	reverse   bool
	failure   error
}

func exceptionFullMessage(t *vm.Thread, self *vm.Exception, _ []Value, keywords *object.Hash) (Value, error) {
	highlight, err := highlightOption(t, keywords)
	if highlight.IsNil() {
		highlight, err = exceptionToTTY(t, object.Nil)
	}
	if err != nil {
		return object.Nil, err
	}
	order := orNil(keywords.Keyword(idOrder))
	if !order.IsNil() && order != symbol("top") && order != symbol("bottom") {
		return object.Nil, t.ArgumentError("expected :top or :bottom as order: %s", t.Describe(order))
	}
	r := report{t: t, keywords: keywords, highlight: highlight.Truthy(), reverse: order == symbol("bottom")}
	return object.Str(r.text(self)), r.failure
}

// Report writes to $stderr what CRuby does for an exception that ends the program.
func Report(t *vm.Thread, e *vm.Exception) {
	highlight, _ := exceptionToTTY(t, object.Nil)
	r := report{t: t, highlight: highlight.Truthy()}
	_ = callStderr(t, "write", object.Str(strings.TrimSuffix(r.text(e), "\n")+"\n")) // there is nowhere else to say it
}

func (r *report) text(e *vm.Exception) string {
	if r.keywords == nil {
		r.keywords = object.NewHash(1)
	}
	r.keywords.SetKeyword(idHighlight, object.Bool(r.highlight))
	var parts []string
	seen := map[*vm.Exception]bool{}
	for link, ok := e, true; ok && !seen[link]; link, ok = vm.AsException(link.Cause) {
		if seen[link] = true; link == e || !r.t.IsA(link.Value(), r.t.Classes.SystemExit) {
			parts = append(parts, r.one(link))
		}
	}
	if r.reverse {
		title := "Traceback"
		if r.highlight {
			title = bold + title + plain
		}
		parts = append(parts, title+" (most recent call last):\n")
		slices.Reverse(parts)
	}
	return strings.Join(parts, "")
}

func (r *report) one(e *vm.Exception) string {
	t, lines := r.t, r.backtrace(e)
	head := r.message(e)
	if len(lines) > 0 {
		head, lines = lines[0]+": "+head, lines[1:]
	} else if here := t.Backtrace(0, 1); len(here) > 0 {
		head = fmt.Sprintf("%s:%d:in '%s': %s", here[0].Path(), here[0].Line(), here[0].BaseLabel(), head)
	} else if program, ok := t.Global("$0").Value.AsString(); ok {
		head = program.View() + ": " + head
	}
	if !strings.HasSuffix(head, "\n") {
		head += "\n"
	}

	const shownFirst, shownLast = 8, 4
	keep, skip := len(lines), 0
	if limit := *BacktraceLimit.Of(t.VM); limit != nil && len(lines) > *limit+1 {
		keep, skip = *limit, len(lines)-*limit
	} else if t.IsA(e.Value(), t.Classes.SystemStackError) && len(lines) > shownFirst+shownLast+5 {
		keep, skip = shownFirst, len(lines)-shownFirst-shownLast
	}
	parts, width := []string{head}, len(fmt.Sprint(len(lines)))
	for i := 0; i < len(lines); i++ {
		switch {
		case i == keep:
			parts = append(parts, fmt.Sprintf("\t ... %d levels...\n", skip))
			i += skip - 1
		case r.reverse:
			parts = append(parts, fmt.Sprintf("\t%*d: from %s\n", width, i+1, lines[i]))
		default:
			parts = append(parts, "\tfrom "+lines[i]+"\n")
		}
	}
	if r.reverse {
		slices.Reverse(parts)
	}
	return strings.Join(parts, "")
}

func (r *report) backtrace(e *vm.Exception) (lines []string) {
	v, _ := r.t.Call(e.Value(), idBacktrace) // a broken override must not hide the exception
	if array, ok := v.AsArray(); ok {
		for _, line := range array.Elems() {
			if text, ok := line.AsString(); ok {
				lines = append(lines, text.String())
			}
		}
	}
	return lines
}

func (r *report) message(e *vm.Exception) string {
	var text *object.String
	if r.t.HasMethod(r.t.ClassOf(e.Value()), idDetailedMessage, true) {
		v, err := r.t.CallWith(e.Value(), idDetailedMessage, vm.Args{Values: []Value{r.keywords.Value()}, Keywords: true})
		if err == nil {
			text, err = r.t.CheckString(v)
		}
		if r.failure == nil {
			r.failure = err
		}
	}
	switch {
	case text != nil:
		return text.String()
	case r.highlight:
		return underlined + r.t.ClassName(e.Value()) + plain
	}
	return r.t.ClassName(e.Value())
}
