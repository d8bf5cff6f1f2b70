package regex

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A recordedCase is a line of testdata/cases.txt, which explains the format.
type recordedCase struct {
	pattern, subject string
	options          Options
	enc              charset.Encoding
	want             string
}

func readCases(t testing.TB) (cases []recordedCase) {
	data, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if line[0] == '#' {
			continue
		}
		f := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		enc, ok := charset.Find(f[0])
		options, err1 := strconv.Atoi(f[1])
		pattern, err2 := strconv.Unquote(f[2])
		subject, err3 := strconv.Unquote(f[3])
		want, err4 := strconv.Unquote(f[4])
		if err := errors.Join(err1, err2, err3, err4); err != nil || !ok {
			t.Fatalf("bad line %q: %v", line, err)
		}
		cases = append(cases, recordedCase{pattern, subject, Options(options), enc, want})
	}
	return cases
}

func subjectOf(s string, enc charset.Encoding) Subject {
	return Subject{[]byte(s), enc, enc.Scan([]byte(s)) == charset.SevenBit}
}

// searchMemoized is a plain search with the memoised program, which short
// subjects never reach on their own.
func searchMemoized(m *Matcher, re *Regexp, s Subject) ([]int, error) {
	if ok, err := m.begin(re, s, 0); !ok {
		return nil, err
	}
	if m.prog.readsBack || m.prog.called != nil {
		return m.Search(re, s, 0)
	}
	m.startMemo(0)
	m.work = 1
	for pos := 0; ; pos += s.Encoding.CharLen(s.Bytes[pos:]) {
		if found, err := m.attempt(pos); found || err != nil || pos == len(s.Bytes) {
			return m.finish(found, err)
		}
	}
}

func TestRecordedCases(t *testing.T) {
	var m Matcher
	for _, c := range readCases(t) {
		if got := describe(t, &m, c); got != c.want {
			t.Errorf("%s %d /%s/ on %q:\n got %s\nwant %s", c.enc, c.options, c.pattern, c.subject, got, c.want)
		}
	}
}

func describe(t *testing.T, m *Matcher, c recordedCase) string {
	re, err := Compile(c.pattern, c.enc, c.options)
	if err != nil {
		return "error: " + err.Error()
	}
	s := subjectOf(c.subject, c.enc)
	show := func(groups []int, err error) string {
		if err != nil {
			return "error: " + err.Error()
		}
		return fmt.Sprint(groups)
	}
	forward := show(m.Search(re, s, 0))
	if memoized := show(searchMemoized(m, re, s)); memoized != forward {
		t.Errorf("/%s/ on %q: %s, but memoised %s", c.pattern, c.subject, forward, memoized)
	}
	got := forward + " " + show(m.SearchBackward(re, s, len(s.Bytes)))
	if !re.LinearTime() {
		got += " nonlinear"
	}
	for _, w := range re.Warnings() {
		message, _, _ := strings.Cut(w.Message, ": /")
		got += "; " + message
	}
	return got
}

func mustCompile(t testing.TB, pattern string) *Regexp {
	re, err := Compile(pattern, charset.UTF8, 0)
	if err != nil {
		t.Fatal(err)
	}
	return re
}

// The polls count work, so this needs no clock.
func TestCatastrophicPatternsAreLinear(t *testing.T) {
	for _, pattern := range []string{
		`^(a*)*$`, `^(a|aa)+$`, `(a+)+\d`, `a*a*a*\d`, `a+$`, `^(?:a{1,3})*$`, `(?:a?){20}a{20}\d`,
		`^(?:(?=a*)a)*$`, `^(?>a?)*(?>a*)*$`, `(?:(?!a*\d)a)*\d`, `(.*?)+?\d`, `^(?:(?<=a)a|a)*$`, `(?i)(\w+\s?)*$\d`,
	} {
		polls := func(n int) (count int) {
			m := Matcher{Poll: func() error { count++; return nil }}
			groups, err := m.Search(mustCompile(t, pattern), subjectOf(strings.Repeat("a", n)+"!", charset.UTF8), 0)
			if groups != nil || err != nil {
				t.Errorf("/%s/: got %v, %v", pattern, groups, err)
			}
			return count
		}
		if small, large := polls(2000), polls(20000); large > 15*(small+1) {
			t.Errorf("/%s/: %d polls, and %d on ten times the text", pattern, small, large)
		}
	}
}

func TestPollEndsASearchAndMayUseTheMatcher(t *testing.T) {
	stop, polls := errors.New("stop"), 0
	inner := mustCompile(t, `(b)`)
	var m Matcher
	m.Poll = func() error {
		groups, _ := m.Search(inner, subjectOf("ab", charset.UTF8), 0)
		if diff := cmp.Diff([]int{1, 2, 1, 2}, groups); diff != "" {
			t.Error(diff)
		}
		if polls++; polls == 3 {
			return stop
		}
		return nil
	}
	_, err := m.Search(mustCompile(t, `^(a*)*\1$`), subjectOf(strings.Repeat("a", 100)+"!", charset.UTF8), 0)
	if err != stop {
		t.Errorf("got %v, want the poll's error", err)
	}
}

func TestMatchAt(t *testing.T) {
	var m Matcher
	re, s := mustCompile(t, `\G(?<=a)b+`), subjectOf("abbc", charset.UTF8)
	for at, want := range [][]int{nil, {1, 3}, nil, nil, nil, nil} {
		if got, _ := m.MatchAt(re, s, at); !cmp.Equal(want, got) {
			t.Errorf("at %d: got %v, want %v", at, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	names, _, err := Check(`(?<a>.)(.)(?<b>.)|(?<a>.)`, charset.UTF8, 0)
	if diff := cmp.Diff([]Name{{"a", []int{1, 3}}, {"b", []int{2}}}, names); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestNestingLimit(t *testing.T) {
	for _, pattern := range []string{strings.Repeat("(", 1e5), strings.Repeat("[", 1e5), "a" + strings.Repeat("{2}", 1e5)} {
		if _, err := Compile(pattern, charset.UTF8, 0); err != Error("parse depth limit over") {
			t.Errorf("%.9s...: got %v", pattern, err)
		}
	}
}

func TestSearchDoesNotAllocate(t *testing.T) {
	var m Matcher
	re, s := mustCompile(t, `(?i)(\w+|é)@(.*)\.com`), subjectOf("to: zoë@example.com", charset.UTF8)
	if n := testing.AllocsPerRun(10, func() { m.Search(re, s, 0) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// FuzzSearch checks that nothing panics, and that the optimised search agrees
// with the memoised program tried at every position.
func FuzzSearch(f *testing.F) {
	for i, c := range readCases(f) {
		if i%8 == 0 {
			f.Add(c.pattern, c.subject, uint8(c.options), uint8(c.enc))
		}
	}
	f.Fuzz(func(t *testing.T, pattern, subject string, options, encoding uint8) {
		enc := charset.Encoding(encoding % charset.Count)
		re, err := Compile(pattern, enc, Options(options&7))
		if err != nil {
			return
		}
		polls := 0
		m := Matcher{Poll: func() error {
			if polls++; polls > 100 {
				return errors.New("too slow")
			}
			return nil
		}}
		s := subjectOf(subject, enc)
		m.SearchBackward(re, s, len(subject))
		groups, err1 := m.Search(re, s, 0)
		got := fmt.Sprint(groups)
		groups, err2 := searchMemoized(&m, re, s)
		comparable := enc.Scan(s.Bytes) != charset.Broken && (re.Encoding() == enc || re.Options()&FixedEncoding == 0)
		if want := fmt.Sprint(groups); got != want && err1 == nil && err2 == nil && comparable {
			t.Errorf("got %s, but memoised %s", got, want)
		}
	})
}
