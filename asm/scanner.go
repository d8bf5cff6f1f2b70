package asm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A scanner reads one line. A mistake ends all parsing, as a panic that parser.parse recovers.
type scanner struct {
	line int
	rest string
}

type mistake struct {
	line    int
	message string
}

func (s *scanner) fail(format string, args ...any) {
	panic(mistake{s.line, fmt.Sprintf(format, args...)})
}

// expected fails for want of something, and says what stands there instead.
func (s *scanner) expected(what string) {
	if s.atEnd() {
		s.fail("expected %s, but the line ends", what)
	}
	s.fail("expected %s, but found %.40s", what, strings.Fields(s.rest)[0])
}

// sees skips white space, and reports whether prefix comes next.
func (s *scanner) sees(prefix string) bool {
	s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	return strings.HasPrefix(s.rest, prefix)
}

func (s *scanner) atEnd() bool { return s.sees("#") || s.rest == "" }

func (s *scanner) accept(token string) bool { return s.sees(token) && s.attached(token) }

// attached is accept with no space before the token.
func (s *scanner) attached(token string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.expected(token)
	}
}

// span takes the characters that belong, from right here.
func (s *scanner) span(belongs func(rune) bool) string {
	rest := strings.TrimLeftFunc(s.rest, belongs)
	taken := s.rest[:len(s.rest)-len(rest)]
	s.rest = rest
	return taken
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func isWordChar(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// word takes letters, digits and underscores, if there are any.
func (s *scanner) word() string {
	s.sees("")
	return s.span(isWordChar)
}

// key takes a word that has a colon right after it, if there is one.
func (s *scanner) key() string {
	before := s.rest
	if word := s.word(); word != "" && s.attached(":") && !strings.HasPrefix(s.rest, ":") {
		return word
	}
	s.rest = before
	return ""
}

func (s *scanner) quoted() string {
	if !s.sees(`"`) {
		s.expected("a string in double quotes")
	}
	prefix, err := strconv.QuotedPrefix(s.rest)
	if err != nil {
		s.fail(`the string has no closing quote, or an escape other than \\ \" \a \b \f \n \r \t \v \xNN \uNNNN and \UNNNNNNNN`)
	}
	text, _ := strconv.Unquote(prefix)
	s.rest = s.rest[len(prefix):]
	return text
}

// name takes a word, or any text in quotes.
func (s *scanner) name(what string) string {
	if s.sees(`"`) {
		return s.quoted()
	}
	word := s.word()
	if word == "" {
		s.expected(what)
	}
	return word
}

func (s *scanner) seesNumber() bool {
	return s.sees("-") || s.rest != "" && isDigit(rune(s.rest[0]))
}

func (s *scanner) integer(what string) int {
	if !s.seesNumber() {
		s.expected(what)
	}
	text := s.sign() + s.span(isDigit)
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		s.fail("expected %s, from %d to %d", what, math.MinInt32, math.MaxInt32)
	}
	return int(n)
}

func (s *scanner) sign() string {
	if s.attached("-") {
		return "-"
	}
	return ""
}

// number takes integers or words of v, joined by |.
func (s *scanner) number(v vocabulary) (n int) {
	taken := 0
	for more := true; more; more = s.accept("|") {
		if v == nil || s.seesNumber() {
			n |= s.integer("a number")
			continue
		}
		before, name := s.rest, s.word()
		i := slices.IndexFunc(v, func(w word) bool { return w.name == name })
		if i < 0 {
			s.rest = before
			s.expected("one of " + v.String())
		}
		if taken&v[i].mask != 0 {
			s.fail("%s does not go with the word before it", name)
		}
		n, taken = n|v[i].value, taken|v[i].mask
	}
	return n
}

// letters takes the flags of v that stand here with nothing between them.
func (s *scanner) letters(v vocabulary) (n int) {
	for {
		i := slices.IndexFunc(v, func(w word) bool { return strings.HasPrefix(s.rest, w.name) })
		if i < 0 {
			return n
		}
		n, s.rest = n|v[i].value, s.rest[len(v[i].name):]
	}
}

// list reads items with commas between them, and then the closing token.
func (s *scanner) list(closing string, item func()) {
	for !s.accept(closing) {
		item()
		if !s.sees(closing) && !s.accept(",") {
			s.expected("a comma or " + closing)
		}
	}
}
