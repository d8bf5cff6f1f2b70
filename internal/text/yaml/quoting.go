package yaml

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file chooses the style of a scalar, and writes it.

func isBreak(r rune) bool { return r == '\n' || r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029 }

func isPrintable(r rune) bool {
	return r >= ' ' && r <= '~' || r == '\n' || r >= 0xA0 && r <= 0xFFFD && r != 0xFEFF
}

// traits are what rules out styles for a text.
type traits struct {
	multiline     bool
	needsEscapes  bool // only double quotes can hold it
	spacedLine    bool // a line starts with a space, which folding would lose
	looksLikeYAML bool // unquoted, it would be read as something else
	looksLikeFlow bool // the same, but only between brackets
}

func traitsOf(text string) (t traits) {
	if text == "" {
		return t
	}
	spaceAt := func(i int) bool { return i == len(text) || text[i] == ' ' }
	t.looksLikeYAML = strings.IndexByte(" #,[]{}&*!|>'\"%@`", text[0]) >= 0 || (text[0] == '-' || text[0] == '?') && spaceAt(1) ||
		strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") || strings.HasSuffix(text, " ")
	var last rune
	for i, r := range text {
		switch {
		case r >= 'a' && r <= 'z':
		case !isPrintable(r):
			t.needsEscapes, t.multiline = true, t.multiline || isBreak(r)
		case isBreak(r):
			t.multiline, t.needsEscapes = true, t.needsEscapes || last == ' '
		case r == ' ' && isBreak(last):
			t.spacedLine = true
		case r == ':' && spaceAt(i+1), r == '#' && last == ' ':
			t.looksLikeYAML = true
		case strings.ContainsRune(",?[]{}:", r):
			t.looksLikeFlow = true
		}
		last = r
	}
	return t
}

// styleFor returns the style that e asks for, or the nearest one that can hold its text.
func (w *layout) styleFor(e *Event, at slot, tagged bool) Style {
	t := traitsOf(e.Value)
	switch {
	case w.Canonical || t.needsEscapes || e.Style == DoubleQuoted || at.isKey && t.multiline:
		return DoubleQuoted
	case e.Style == Literal || e.Style == Folded:
		if at.inFlow || at.isKey || e.Value == "" || strings.HasSuffix(e.Value, " ") {
			return DoubleQuoted
		}
		return e.Style
	case t.spacedLine:
		return DoubleQuoted
	case e.Style == SingleQuoted || t.multiline || t.looksLikeYAML || at.inFlow && t.looksLikeFlow,
		e.Value == "" && (at.inFlow || at.isKey), !tagged && !e.Implicit:
		return SingleQuoted
	}
	return Plain
}

func (w *layout) scalar(e *Event, at slot) {
	handle, suffix := w.shownTag(e)
	style := w.styleFor(e, at, suffix != "")
	if suffix == "" && !e.Quoted && style != Plain {
		handle = "!" // the quotes were not asked for, so they must not make it a string
	}
	w.properties(e.Anchor, handle, suffix)
	indent, mayFold := w.deeper(at), !at.isKey
	switch style {
	case Plain:
		if e.Value != "" {
			w.token("")
		}
		w.words(e.Value, indent, mayFold)
		w.spaced, w.fresh = false, false
	case SingleQuoted:
		w.token("'")
		w.singleQuoted(strings.ReplaceAll(e.Value, "'", "''"), indent, mayFold)
		w.put("'")
	case DoubleQuoted:
		w.token(`"`)
		w.doubleQuoted(e.Value, indent, mayFold)
		w.put(`"`)
	default:
		w.blockScalar(e.Value, indent, style)
	}
}

// words writes a text that has no line break, and folds it at single spaces.
func (w *layout) words(text string, indent int, mayFold bool) {
	if !mayFold || w.column+len(text) <= w.width {
		w.put(text)
		return
	}
	for i, r := range text {
		lone := r == ' ' && i > 0 && text[i-1] != ' ' && i+1 < len(text) && text[i+1] != ' '
		if lone && w.column > w.width {
			w.moveTo(indent)
		} else {
			w.put(text[i : i+utf8.RuneLen(r)])
		}
	}
}

// cutLine splits text around its first line break.
func cutLine(text string) (line, lineBreak, rest string) {
	i := strings.IndexFunc(text, isBreak)
	if i < 0 {
		return text, "", ""
	}
	end := i + breakLength(text[i:])
	return text[:i], text[i:end], text[end:]
}

func (w *layout) singleQuoted(text string, indent int, mayFold bool) {
	for first := true; ; first = false {
		line, lineBreak, rest := cutLine(text)
		if !first && (line != "" || lineBreak == "") {
			w.moveTo(indent)
		}
		if line != "" {
			w.words(line, indent, mayFold)
		}
		if lineBreak == "" {
			return
		}
		if lineBreak == "\n" && (first || line != "") {
			w.lineBreak("\n") // a reader drops the first of a run
		}
		w.lineBreak(lineBreak)
		text = rest
	}
}

func (w *layout) doubleQuoted(text string, indent int, mayFold bool) {
	for i, r := range text {
		switch {
		case !isPrintable(r) || isBreak(r) || r == '"' || r == '\\':
			w.put(escapeRune(r))
		case r == ' ' && mayFold && w.column > w.width && i > 0 && text[i-1] != ' ' && i+1 < len(text):
			w.moveTo(indent)
			if text[i+1] == ' ' {
				w.put(`\`)
			}
		default:
			w.put(text[i : i+utf8.RuneLen(r)])
		}
	}
}

func escapeRune(r rune) string {
	switch i := slices.Index(escapedRunes, r); {
	case i >= 0:
		return `\` + escapeLetters[i:i+1]
	case r <= 0xFF:
		return fmt.Sprintf(`\x%02X`, r)
	case r <= 0xFFFF:
		return fmt.Sprintf(`\u%04X`, r)
	}
	return fmt.Sprintf(`\U%08X`, r)
}

// blockHints returns what must follow the "|" or ">" for text to be read back as it is.
func (w *layout) blockHints(text string) (hints string) {
	if first, _ := utf8.DecodeRuneInString(text); first == ' ' || isBreak(first) {
		hints = strconv.Itoa(w.step)
	}
	w.openEnded = closed
	body := strings.TrimRightFunc(text, isBreak)
	switch {
	case body == text:
		return hints + "-"
	case body == "" || utf8.RuneCountInString(text[len(body):]) > 1:
		w.openEnded = keptNewlines
		return hints + "+"
	}
	return hints
}

func (w *layout) blockScalar(text string, indent int, style Style) {
	indicator := "|"
	if style == Folded {
		indicator = ">"
	}
	w.token(indicator + w.blockHints(text))
	w.lineBreak("\n")
	for text != "" {
		line, lineBreak, rest := cutLine(text)
		text = rest
		if line != "" {
			// A reader joins two lines of a folded scalar only if neither is indented.
			folds := style == Folded && line[0] != ' '
			w.moveTo(indent)
			w.words(line, indent, folds)
			if folds && lineBreak == "\n" && startsWithWord(rest) {
				w.lineBreak("\n")
			}
		}
		if lineBreak != "" {
			w.lineBreak(lineBreak)
		}
	}
}

// startsWithWord reports whether the first line of text that is not empty has no indentation.
func startsWithWord(text string) bool {
	text = strings.TrimLeftFunc(text, isBreak)
	return text != "" && text[0] != ' '
}
