// Package repl is garv irb and binding.irb. The loop is Ruby (session.rb), compiled
// on first use; this side lends it the line editor and the parser.
package repl

import (
	_ "embed"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/system"
	"github.com/garv-vm/garv/internal/tools/lineedit"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

//go:embed session.rb
var sessionSource string

// Start is the program that garv irb runs.
const Start = `$0 = "irb"; TOPLEVEL_BINDING.irb(show_code: false)`

type state struct {
	session vm.Value // the class
	editor  *lineedit.Editor
}

var states = vm.NewState[state]()

// Install defines Binding#irb.
func Install(m *vm.VM) {
	m.Methods(m.Builtin("Binding"), func(c *vm.Methods) { c.Define("irb", vm.WithKeywords(0, 0, bindingIRB)) })
}

func bindingIRB(t *vm.Thread, binding vm.Value, _ []vm.Value, keywords *object.Hash) (vm.Value, error) {
	s := states.Of(t.VM)
	if s.session.IsNil() {
		program, err := t.Compile([]byte(sessionSource), compiler.Options{Kind: compiler.Top, Path: kernel.EmbeddedRoot + "/irb.rb"})
		if err == nil {
			s.session, err = t.Run(program.ISeq, nil)
		}
		if err != nil {
			return object.Nil, err
		}
		s.editor = lineedit.New(os.Stdin, os.Stdout)
		class, _ := s.session.AsClass()
		t.Methods(class, func(c *vm.Methods) {
			c.Private("edit", vm.Fixed1(sessionEdit))
			c.Private("terminal?", vm.Fixed0(sessionIsTerminal))
			c.Private("unfinished?", vm.Fixed1(sessionIsUnfinished))
		})
	}
	options := object.Nil
	if keywords != nil {
		options = keywords.Value()
	}
	return t.Call(s.session, object.Intern("start"), binding, options)
}

// Unfinished reports whether source needs more lines to be a program.
func Unfinished(source string, locals ...string) bool {
	_, err := syntax.Parse([]byte(source+"\n"), syntax.Options{Eval: true, Scopes: []syntax.Scope{{Locals: locals}}})
	failure, ok := errors.AsType[*syntax.Error](err)
	return ok && failure.Incomplete || strings.HasSuffix(source, " \\")
}

func texts(v vm.Value) (texts []string) {
	if list, ok := v.AsArray(); ok {
		for _, item := range list.Elems() {
			if s, ok := item.AsString(); ok {
				texts = append(texts, strings.Clone(s.View()))
			}
		}
	}
	return texts
}

// ask calls a method of the session that lists words. A failure must not end the editing, so it lists none.
func ask(t *vm.Thread, session vm.Value, name string, args ...vm.Value) []string {
	answer, _ := t.Call(session, object.Intern(name), args...)
	return texts(answer)
}

func sessionIsTerminal(*vm.Thread, vm.Value) (vm.Value, error) {
	return object.Bool(lineedit.IsTerminal(os.Stdin) && lineedit.IsTerminal(os.Stdout)), nil
}

func sessionIsUnfinished(t *vm.Thread, session, source vm.Value) (vm.Value, error) {
	text, err := t.ToStr(source)
	if err != nil {
		return object.Nil, err
	}
	return object.Bool(Unfinished(strings.Clone(text.View()), ask(t, session, "locals")...)), nil
}

// sessionEdit reads an entry, or nil at the end. The editor waits outside the VM's
// lock, so that other threads run, and comes back to this one for completions.
func sessionEdit(t *vm.Thread, session, history vm.Value) (vm.Value, error) {
	system.Flush(t)
	editor, locals := states.Of(t.VM).editor, ask(t, session, "locals")
	questions, answers := make(chan string), make(chan []string)
	editor.History = texts(history)
	editor.Unfinished = func(text string) bool { return Unfinished(text, locals...) }
	editor.Complete = func(text string) (string, []string) {
		questions <- text
		if words := <-answers; words != nil {
			return words[0], words[1:]
		}
		return "", nil
	}
	var entry string
	var failure, interrupt error
	go func() {
		entry, failure = editor.Read(">> ", ".. ")
		close(questions)
	}()
	for editing := true; editing; {
		var question string
		if err := t.Blocking(func() { question, editing = <-questions }, nil); err != nil {
			interrupt = err // it waits until the editor has given the terminal back
		} else if editing {
			answers <- ask(t, session, "complete", object.Str(question))
		}
	}
	switch {
	case interrupt != nil:
		return object.Nil, interrupt
	case failure == lineedit.ErrInterrupt:
		return object.Str(""), nil
	case failure == io.EOF:
		return object.Nil, nil
	case failure != nil:
		return object.Nil, t.NewError(t.Classes.IOError, "%s", failure)
	}
	return object.Str(entry), nil
}
