package syntax

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// A recorded case is what Prism made of a source; see testdata/record.rb.
type recorded struct {
	Source, Tree     string
	Errors, Warnings []string
}

func recordedCases(t *testing.T) (cases []recorded) {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c recorded
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// render shows each node's name, its span if that is wanted, and its children in source order.
func render(n Node, spans bool) string {
	var children []Node
	EachChild(n, func(child Node) { children = append(children, child) })
	slices.SortStableFunc(children, func(a, b Node) int {
		return cmp.Or(cmp.Compare(a.Span().Start, b.Span().Start), cmp.Compare(a.Span().End, b.Span().End))
	})
	text := "(" + strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%T", n), "*syntax."), "Node")
	if spans {
		text += fmt.Sprintf(" %d-%d", n.Span().Start, n.Span().End)
	}
	for _, child := range children {
		text += " " + render(child, spans)
	}
	return text + ")"
}

func parse(t *testing.T, source string) *Result {
	t.Helper()
	result, err := Parse([]byte(source), Options{File: "a.rb"})
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return result
}

func refusal(t *testing.T, source string) *Error {
	t.Helper()
	_, err := Parse([]byte(source), Options{File: "a.rb"})
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("%.60q: got %v, want a syntax error", source, err)
	}
	return fault
}

func TestTreesAndSpans(t *testing.T) {
	for _, c := range recordedCases(t) {
		if c.Tree != "" {
			if got := render(parse(t, c.Source).Program, true); got != c.Tree {
				t.Errorf("%q:\n got %s\nwant %s", c.Source, got, c.Tree)
			}
		}
	}
}

// Prism goes on after an error, so ours need only be one of those that it finds.
func TestRefusals(t *testing.T) {
	for _, c := range recordedCases(t) {
		if c.Errors != nil {
			fault := refusal(t, c.Source)
			if got := fmt.Sprintf("%d: %s", fault.Line, fault.Message); !slices.Contains(c.Errors, got) {
				t.Errorf("%q: got %q, want one of %q", c.Source, got, c.Errors)
			}
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range recordedCases(t) {
		if c.Warnings == nil {
			continue
		}
		var got []string
		for _, w := range parse(t, c.Source).Warnings {
			got = append(got, fmt.Sprintf("%d: %s", w.Line, w.Message))
		}
		slices.Sort(got)
		if slices.Sort(c.Warnings); !slices.Equal(got, c.Warnings) {
			t.Errorf("%q: got %q, want %q", c.Source, got, c.Warnings)
		}
	}
}

func TestErrorShowsTheLine(t *testing.T) {
	want := "a.rb:2: syntax error found\n  1 | a = 1\n> 2 | def b(c, c) end\n    |          ^ duplicated argument name\n"
	if got := refusal(t, "a = 1\ndef b(c, c) end\n").Error(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestIncomplete(t *testing.T) {
	for source, want := range map[string]bool{
		"def a": true, "a +": true, "[1,": true, "'a": true, "<<A\n": true, "a do |b|": true,
		"end": false, "a + )": false, "1 1": false,
	} {
		if got := refusal(t, source).Incomplete; got != want {
			t.Errorf("%q: Incomplete is %v", source, got)
		}
	}
}

func TestSavedVariants(t *testing.T) {
	const clean = "# frozen_string_literal: true\n=begin\n=end\na = <<~A\n  é\nA\n\"b\nc\" \\\n  'd'\na\n  .e %w[f\ng]\n"
	describe := func(result *Result) string {
		text := fmt.Sprint(render(result.Program, false), result.Encoding, result.FrozenStringLiteral)
		var visit func(Node)
		visit = func(n Node) {
			if s, ok := n.(*StringNode); ok {
				text += fmt.Sprintf(" %d:%q", result.Lines.Line(s.Span().Start), s.Unescaped)
			}
			EachChild(n, visit)
		}
		visit(result.Program)
		return text
	}
	want, crlf := describe(parse(t, clean)), strings.ReplaceAll(clean, "\n", "\r\n")
	for name, source := range map[string]string{
		"BOM": "\uFEFF" + clean, "CRLF": crlf, "BOM and CRLF": "\uFEFF" + crlf,
		"no last newline": strings.TrimSuffix(clean, "\n"), "Ctrl-Z": clean + "\x1a)", "data": crlf + "__END__\r\n)",
	} {
		if got := describe(parse(t, source)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestMagicEncodings(t *testing.T) {
	for source, want := range map[string]string{
		"a":                                        "UTF-8",
		"# encoding: binary\n'\xff'":               "ASCII-8BIT",
		"# -*- coding: euc-jp -*-\n\xa4\xa2 = 1":   "EUC-JP",
		"# coding: Shift_JIS\r\n\"\x95\x5c\"":      "Shift_JIS", // the second byte is that of a backslash
		"# vim: set fileencoding=iso-8859-1 :\n":   "ISO-8859-1",
		"#!/usr/bin/ruby\n# encoding: us-ascii\n":  "US-ASCII",
		"\n\n# encoding: us-ascii, but too late\n": "UTF-8",
	} {
		if got := parse(t, source).Encoding; got != want {
			t.Errorf("%q: got %s, want %s", source, got, want)
		}
	}
	if fault := refusal(t, "# encoding: klingon\n"); !fault.Argument || !strings.Contains(fault.Message, "encoding") {
		t.Errorf("an unknown encoding gave %v", fault)
	}
	if fault := refusal(t, "a\n'\xe9'"); fault.Line != 2 || !strings.Contains(fault.Message, "invalid multibyte char") {
		t.Errorf("Latin-1 with no comment gave %v", fault)
	}
}

func TestLimits(t *testing.T) {
	for _, piece := range []string{"(", "[", "!", "a { ", "\"#{", "if a then ", "a + ", "a."} {
		if fault := refusal(t, strings.Repeat(piece, 200_000)+"a"); fault.Incomplete {
			t.Errorf("%q was read to its end: %s", piece, fault.Message)
		}
	}
}
