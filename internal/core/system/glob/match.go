// Package glob matches paths against shell patterns, as File.fnmatch and Dir.glob do.
package glob

import (
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
)

// Flags are the FNM_ constants of File.
type Flags int

// The flags.
const (
	NoEscape Flags = 1 << iota
	Pathname
	DotMatch
	CaseFold
	ExtGlob
)

// Matcher holds the settings of a match.
type Matcher struct {
	Flags    Flags
	Encoding charset.Encoding
	// Poll is called at each step, and may end the work.
	Poll func() error
}

func (m Matcher) has(flag Flags) bool { return m.Flags&flag != 0 }

// Match reports whether path matches pattern.
func (m Matcher) Match(pattern, path string) (bool, error) {
	if !m.has(ExtGlob) {
		return m.matchPath(pattern, path), nil
	}
	return m.expand(pattern, func(one string) (bool, error) { return m.matchPath(one, path), nil })
}

func (m Matcher) matchPath(pattern, path string) bool {
	if !m.has(Pathname) {
		return m.matchName(pattern, path)
	}
	return m.matchNames(m.split(pattern), strings.Split(path, "/"))
}

// matchNames matches a path name by name. As with *, only the last ** seen ever has to take more.
func (m Matcher) matchNames(patterns, names []string) bool {
	p, n, retryP, retryN := 0, 0, -1, 0
	for {
		switch {
		case p == len(patterns) && n == len(names):
			return true
		case p < len(patterns)-1 && patterns[p] == "**":
			p++
			retryP, retryN = p, n
		case p < len(patterns) && n < len(names) && m.matchName(patterns[p], names[n]):
			p, n = p+1, n+1
		case retryP < 0 || retryN >= len(names)-1 || m.hides(names[retryN]):
			return false
		default:
			retryN++
			p, n = retryP, retryN
		}
	}
}

// hides reports whether wildcards pass over name.
func (m Matcher) hides(name string) bool { return !m.has(DotMatch) && strings.HasPrefix(name, ".") }

// split cuts a pattern at each slash that is not in brackets.
func (m Matcher) split(pattern string) (parts []string) {
	start, bracketed := 0, false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '[' || c == ']':
			bracketed = c == '['
		case c == '\\' && !m.has(NoEscape) && !strings.HasPrefix(pattern[i+1:], "/"):
			i++
		case c == '/' && !bracketed:
			parts, start = append(parts, pattern[start:i]), i+1
		}
	}
	return append(parts, pattern[start:])
}

// next splits off the first character of s, which is not empty.
func (m Matcher) next(s string) (char, rest string) {
	size := 1
	if s[0] >= utf8.RuneSelf {
		size = m.Encoding.CharLen([]byte(s[:min(len(s), 6)]))
	}
	return s[:size], s[size:]
}

// literal is next for a character of the pattern that may be escaped.
func (m Matcher) literal(pattern string) (char, rest string) {
	if pattern[0] == '\\' && len(pattern) > 1 && !m.has(NoEscape) {
		pattern = pattern[1:]
	}
	return m.next(pattern)
}

func (m Matcher) fold(char string) string {
	if m.has(CaseFold) && len(char) == 1 && char[0] < utf8.RuneSelf {
		return strings.ToUpper(char)
	}
	return char
}

func (m Matcher) matchName(pattern, name string) bool {
	if !m.has(NoEscape) && (len(pattern)-len(strings.TrimRight(pattern, `\`)))%2 == 1 {
		pattern = pattern[:len(pattern)-1]
	}
	if m.hides(name) && !strings.HasPrefix(pattern, ".") && (m.has(NoEscape) || !strings.HasPrefix(pattern, `\.`)) {
		return false
	}
	starred, retryPattern, retryName := false, "", ""
	for {
		if rest, ok := strings.CutPrefix(pattern, "*"); ok {
			if pattern = rest; pattern == "" {
				return true
			}
			starred, retryPattern, retryName = true, pattern, name
			continue
		}
		if name == "" {
			return pattern == ""
		}
		matched := false
		if pattern != "" {
			var char string
			char, name = m.next(name)
			pattern, matched = m.matchChar(pattern, char)
		}
		if !matched {
			if !starred {
				return false
			}
			_, retryName = m.next(retryName)
			pattern, name = retryPattern, retryName
		}
	}
}

func (m Matcher) matchChar(pattern, char string) (rest string, matched bool) {
	switch pattern[0] {
	case '?':
		return pattern[1:], true
	case '[':
		return m.matchBracket(pattern[1:], char)
	}
	wanted, rest := m.literal(pattern)
	return rest, m.fold(wanted) == m.fold(char)
}

func (m Matcher) matchBracket(pattern, char string) (rest string, matched bool) {
	negated := strings.HasPrefix(pattern, "!") || strings.HasPrefix(pattern, "^")
	if negated {
		pattern = pattern[1:]
	}
	for pattern != "" && pattern[0] != ']' {
		var low string
		low, pattern = m.literal(pattern)
		high := low
		if len(pattern) > 1 && pattern[0] == '-' && pattern[1] != ']' {
			high, pattern = m.literal(pattern[1:])
		}
		matched = matched || char == low || char == high || low != high && m.fold(low) <= m.fold(char) && m.fold(char) <= m.fold(high)
	}
	rest, closed := strings.CutPrefix(pattern, "]")
	return rest, closed && matched != negated
}

// braces returns the offsets of the first {, of the commas that belong to it,
// and of its }. It reports false if the group is not closed.
func (m Matcher) braces(pattern string) (marks []int, closed bool) {
	for i, depth := 0, 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && !m.has(NoEscape):
			i++
		case c == '{':
			if depth++; depth == 1 {
				marks = append(marks, i)
			}
		case c == ',' && depth == 1:
			marks = append(marks, i)
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				return append(marks, i), true
			}
		}
	}
	return marks, false
}

// expand tries each pattern that the braces in pattern stand for, until try reports a match.
func (m Matcher) expand(pattern string, try func(string) (bool, error)) (bool, error) {
	for pending := []string{pattern}; len(pending) > 0; {
		pattern, pending = pending[len(pending)-1], pending[:len(pending)-1]
		marks, closed := m.braces(pattern)
		if err := m.Poll(); err != nil {
			return false, err
		}
		if marks == nil {
			if matched, err := try(pattern); matched || err != nil {
				return matched, err
			}
		}
		for i := len(marks) - 1; closed && i > 0; i-- {
			pending = append(pending, pattern[:marks[0]]+pattern[marks[i-1]+1:marks[i]]+pattern[marks[len(marks)-1]+1:])
		}
	}
	return false, nil
}
