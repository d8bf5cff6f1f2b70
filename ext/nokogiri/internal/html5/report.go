package html5

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

// A report collects parse errors, which the parser always recovers from.
type report struct {
	faults    []fault
	maxErrors int
}

type fault struct {
	at            int
	code, message string
}

func (r *report) wantsErrors() bool { return r.maxErrors < 0 || len(r.faults) < r.maxErrors }

// fault notes an error of the tokenizer, by the code that the standard gives it.
func (r *report) fault(at int, code string) {
	if r.wantsErrors() {
		words := strings.ReplaceAll(code, "-", " ")
		r.faults = append(r.faults, fault{at, code, strings.ToUpper(words[:1]) + words[1:] + "."})
	}
}

// unexpected notes that the current token is out of place.
func (p *parser) unexpected() {
	if !p.wantsErrors() {
		return
	}
	var message string
	switch p.token.kind {
	case startTag:
		message = fmt.Sprintf("Start tag '%s' isn't allowed here.", p.token.data)
	case endTag:
		message = fmt.Sprintf("End tag '%s' isn't allowed here.", p.token.data)
	case doctype:
		message = "This is not a legal doctype."
	case endOfFile:
		message = "Premature end of file."
	default:
		message = "Character tokens aren't legal here."
	}
	names := make([]string, len(p.open))
	for i, e := range p.open {
		names[i] = e.Name
	}
	if len(names) == 0 {
		message = "Expected a doctype token"
	} else {
		message += " Currently open tags: " + strings.Join(names, ", ") + "."
	}
	p.faults = append(p.faults, fault{p.token.start, "generic-parser", message})
}

// lineAt counts from the place that it was last asked about, which is nearly always close by.
func (p *parser) lineAt(at int) int {
	if at >= p.counted {
		p.line += strings.Count(p.src[p.counted:at], "\n")
	} else {
		p.line -= strings.Count(p.src[at:p.counted], "\n")
	}
	p.counted = at
	return p.line
}

// errors shows each fault above its line, with a caret. A long line is cut to the part around the fault.
func (p *parser) errors() (errors []*dom.Error) {
	const reach = 500
	slices.SortStableFunc(p.faults, func(a, b fault) int { return a.at - b.at })
	var passed, lineStart, column int
	for _, f := range p.faults {
		if newline := strings.LastIndexByte(p.src[passed:f.at], '\n'); newline >= 0 {
			lineStart, column = passed+newline+1, 0
		}
		column += utf8.RuneCountInString(p.src[max(passed, lineStart):f.at])
		passed = f.at
		before := strings.ToValidUTF8(p.src[max(lineStart, f.at-reach):f.at], "")
		after, _, _ := strings.Cut(p.src[f.at:min(len(p.src), f.at+reach)], "\n")
		caret := strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
		errors = append(errors, &dom.Error{
			Domain: 1, Code: 1, Level: dom.Recoverable, Subjects: []string{f.code},
			Line: p.lineAt(f.at), Column: column + 1,
			Message: f.message + "\n" + before + strings.ToValidUTF8(after, "") + "\n" + caret,
		})
	}
	return errors
}
