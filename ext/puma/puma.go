// Package puma is the extension of the puma gem: its HTTP parser, and its TLS over OpenSSL::SSL.
package puma

import (
	"bytes"
	"embed"

	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

type value = object.Value

//go:embed lib
var sources embed.FS

func init() {
	stdlib.Register(stdlib.Extension{Gem: "puma", Feature: "puma/puma_http11", Install: install, Ruby: sources})
}

// An httpParser is a Puma::HttpParser.
type httpParser struct {
	object.Header
	parser
	failed bool
	body   value // what had arrived after the head
}

var parserType = object.NewType[httpParser]()

func install(t *vm.Thread) error {
	t.DefineModule("Puma")
	t.DefineClass("Puma::HttpParserError", t.Classes.StandardError)
	class := t.DefineClass("Puma::HttpParser", t.Classes.Object)
	vm.Represent(t.VM, parserType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Define("body", vm.Fixed0(body))
		c.Define("error?", vm.Fixed0(hasFailed))
		c.Define("execute", vm.Fixed3(execute))
		c.Define("finished?", vm.Fixed0(isFinished), "finish")
		c.Define("nread", vm.Fixed0(bytesRead))
		c.Define("reset", vm.Fixed0(reset))
	})
	return nil
}

func body(_ *vm.Thread, p *httpParser) (value, error)      { return p.body, nil }
func hasFailed(_ *vm.Thread, p *httpParser) (value, error) { return object.Bool(p.failed), nil }
func isFinished(_ *vm.Thread, p *httpParser) (value, error) {
	return object.Bool(p.stage == finished), nil
}
func bytesRead(_ *vm.Thread, p *httpParser) (value, error) { return object.Int(p.at), nil }

func reset(_ *vm.Thread, p *httpParser) (value, error) {
	p.parser, p.failed, p.body = parser{}, false, object.Nil
	return object.Nil, nil
}

// execute is given all of a request that has arrived so far. It adds what is new to env, and returns how much it has read.
func execute(t *vm.Thread, p *httpParser, env, buffer, start value) (value, error) {
	text, err := t.ToStr(buffer)
	if err != nil {
		return object.Nil, err
	}
	from, err := t.ToInt(start)
	if err != nil {
		return object.Nil, err
	}
	if from >= text.Len() || p.at > text.Len() {
		return object.Nil, t.NewError(t.Builtin("Puma::HttpParserError"), "Requested start is after data buffer end.")
	}
	var entries []value // no Ruby code may run while the parser looks at the buffer
	failure := p.advance(text.Bytes(), func(name string, content []byte) {
		entries = append(entries, object.Str(name).Freeze(), binary(content))
	})
	if p.stage == finished {
		p.body = binary(text.Bytes()[p.at:])
	}
	// Puma explains a failure by what env has got.
	if err := store(t, env, entries); err != nil {
		return object.Nil, err
	}
	if failure != nil {
		p.failed = true
		return object.Nil, t.NewError(t.Builtin("Puma::HttpParserError"), "%s", failure)
	}
	return object.Int(p.at), nil
}

func binary(data []byte) value { return object.CopyString(data, charset.Binary).Value() }

// store joins the values of a header field that is repeated.
func store(t *vm.Thread, env value, entries []value) error {
	get, set := object.Intern("[]"), object.Intern("[]=")
	for ; len(entries) > 0; entries = entries[2:] {
		name, _ := entries[0].AsString()
		content, _ := entries[1].AsString()
		earlier, err := t.Call(env, get, name.Value())
		if err != nil {
			return err
		}
		if first, repeated := earlier.AsString(); repeated && isField(name.View()) {
			content.SetBytes(bytes.Join([][]byte{first.Bytes(), content.Bytes()}, []byte(", ")))
		}
		if _, err := t.Call(env, set, name.Value(), content.Value()); err != nil {
			return err
		}
	}
	return nil
}
