// Package ripper hands the parser's tokens and tree to lib/ripper, which turns them into Ripper's events.
package ripper

import (
	"reflect"
	"strings"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Install defines Ripper.read_source.
func Install(t *vm.Thread) error {
	t.Methods(t.DefineClass("Ripper", t.Classes.Object), func(c *vm.Methods) {
		c.Singleton().Private("read_source", vm.Fixed3(readSource))
	})
	return nil
}

// readSource returns [tokens, fault, warnings, encoding, tree]. There is no tree if there is a fault.
func readSource(t *vm.Thread, _, source, firstLine, wantsTree vm.Value) (vm.Value, error) {
	text, err := t.ToStr(source)
	if err != nil {
		return object.Nil, err
	}
	line, err := t.ToInt(firstLine)
	if err != nil {
		return object.Nil, err
	}
	if !text.Encoding().ASCIICompatible() {
		return object.Nil, t.NewError(t.Classes.ArgumentError, "ASCII incompatible encoding")
	}
	read := syntax.Tokenize(text.Bytes(), syntax.Options{Encoding: text.Encoding().Name(), LineOffset: line - 1, GrammarOnly: true})
	if read.Err != nil && read.Err.Argument {
		return object.Nil, t.NewError(t.Classes.ArgumentError, "unknown encoding name: %s", read.Lines.Source()[read.Err.Span.Start:read.Err.Span.End])
	}
	r := reading{Tokenized: read, events: map[syntax.TokenKind]vm.Value{}}
	r.enc, _ = charset.Find(read.Encoding)
	tokens := object.NewArrayBuffer(len(read.Tokens))
	for _, token := range read.Tokens {
		tokens.Push(r.token(token))
	}
	tree := object.Nil
	if wantsTree.Truthy() && read.Program != nil {
		tree, err = converter{t: t, names: map[string]*object.Symbol{}}.convert(reflect.ValueOf(read.Program))
	}
	return list(tokens.Value(), r.fault(), r.warnings(), object.Str(read.Encoding), tree), err
}

func list(items ...vm.Value) vm.Value { return object.NewArray(items...).Value() }

// A reading is a source that has been cut into tokens.
type reading struct {
	*syntax.Tokenized
	enc    charset.Encoding
	events map[syntax.TokenKind]vm.Value
}

// token returns the fields of a Ripper::Token.
func (r reading) token(token syntax.Token) vm.Value {
	if r.events[token.Kind].IsNil() {
		r.events[token.Kind] = object.Intern("on_" + string(token.Kind)).Value()
	}
	source := r.Lines.Source()
	line, column := r.Lines.Position(token.Start)
	if int32(column) == token.Start && strings.HasPrefix(source, byteOrderMark) {
		column -= len(byteOrderMark)
	}
	return list(r.events[token.Kind], object.StringIn(source[token.Start:token.End], r.enc).Value(), object.Int(line), object.Int(column),
		object.Int(int(token.State)), object.Int(int(token.Start)), object.Int(int(token.End)), object.Bool(token.Separates), object.Int(int(token.Indent)))
}

const byteOrderMark = "\xEF\xBB\xBF"

// fault returns [event, message, token, how many tokens come first] for the first error, or nil.
// Tools tell unfinished code from wrong code by the words of CRuby's messages.
func (r reading) fault() vm.Value {
	if r.Err == nil {
		return object.Nil
	}
	event, message, at := "on_parse_error", r.Err.Message, syntax.Token{Span: r.Err.Span, Kind: "invalid"}
	if r.TokensBeforeErr > 0 {
		at.State = r.Tokens[r.TokensBeforeErr-1].State
	}
	at.End = min(at.End, int32(len(r.Lines.Source())))
	at.Start = min(at.Start, at.End)
	switch lost, heredoc := strings.CutPrefix(message, "unterminated heredoc; "); {
	case heredoc:
		event, message = "compile_error", lost
	case r.Err.Incomplete && len(r.Tokens) > 0:
		at = r.Tokens[len(r.Tokens)-1]
		if strings.Contains(message, "meets end of file") {
			event = "compile_error"
		} else {
			message = "syntax error, unexpected end-of-input"
		}
	case strings.HasPrefix(strings.TrimPrefix(message, "un"), "expected") && r.TokensBeforeErr > 0:
		message, at = "syntax error, "+strings.TrimSuffix(message, ", ignoring it"), r.Tokens[r.TokensBeforeErr-1]
	}
	return list(object.Intern(event).Value(), object.Str(message), r.token(at), object.Int(r.TokensBeforeErr))
}

// warnings returns [line, message, whether only -w shows it] for each warning.
func (r reading) warnings() vm.Value {
	rows := object.NewArrayBuffer(len(r.Warnings))
	for _, w := range r.Warnings {
		rows.Push(list(object.Int(w.Line), object.Str(w.Message), object.Bool(w.Verbose)))
	}
	return rows.Value()
}
