package text

import (
	"cmp"
	"errors"
	"time"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/regex"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineRegexpMatching(c *vm.Methods) {
	c.Define("===", vm.Fixed1(regexpCaseEqual))
	c.Define("=~", vm.Fixed1(regexpMatchOperator))
	c.Define("match", vm.Ranged(1, 2, regexpMatch))
	c.Define("match?", vm.Ranged(1, 2, regexpMatches).Leaf())
	c.Define("~", vm.Fixed0(regexpMatchLastLine))
	c.Singleton().Define("last_match", vm.Ranged(0, 1, regexpLastMatch))
}

// runningSearch is what the matcher's poll needs to know.
type runningSearch struct {
	thread  *vm.Thread
	timeout time.Duration
	started time.Time // at the first poll, so a short search never reads the clock
}

func (st *state) poll() error {
	search := st.search
	t := search.thread
	if timeout := cmp.Or(search.timeout, st.timeout); timeout > 0 {
		if search.started.IsZero() {
			search.started = time.Now()
		} else if time.Since(search.started) > timeout {
			return t.NewError(t.Builtin("Regexp::TimeoutError"), "regexp match timeout")
		}
	}
	err := t.Poll() // other threads may search meanwhile
	st.search = search
	return err
}

// prepare checks that re can be matched against s, and readies the VM's matcher.
func (re *Regexp) prepare(t *vm.Thread, s *String) (*regex.Matcher, regex.Subject, error) {
	cr := s.CodeRange()
	subject := regex.Subject{Bytes: s.Bytes(), Encoding: s.Encoding(), ASCII: cr == charset.SevenBit}
	if !subject.ASCII || re.Regexp == nil || re.Encoding() > charset.USASCII {
		if err := re.checkSubject(t, s); err != nil {
			return nil, subject, err
		}
	}
	st := states.Of(t.VM)
	if st.matcher.Poll == nil {
		st.matcher.Poll = st.poll
	}
	st.search = runningSearch{thread: t, timeout: re.timeout}
	return &st.matcher, subject, nil
}

func (re *Regexp) checkSubject(t *vm.Thread, s *String) error {
	enc := s.Encoding()
	if broken(s) {
		return invalidBytes(t, enc)
	}
	if err := re.Check(t); err != nil || enc == re.Encoding() {
		return err
	}
	switch options := re.Options(); {
	case !enc.ASCIICompatible(), options&regex.FixedEncoding != 0 && !(s.IsASCII() && re.Encoding().ASCIICompatible()):
		return t.NewError(t.Classes.CompatibilityError, "incompatible encoding regexp match (%s regexp with %s string)", re.Encoding().InspectName(), enc.InspectName())
	case options&regex.NoEncoding != 0 && enc != charset.Binary && !s.IsASCII():
		return t.Warn("historical binary regexp match /.../n against %s string", enc)
	}
	return nil
}

// searchError turns the engine's errors into Ruby's, and passes on those of a poll.
// With none, another thread has shortened the subject during a poll.
func (re *Regexp) searchError(t *vm.Thread, err error) error {
	if err == nil {
		return t.RuntimeError("string modified")
	}
	if _, inPattern := errors.AsType[regex.Error](err); inPattern || err == regex.ErrTooDeep {
		return patternError(t, err, patternKey{re.Source(), re.Encoding(), re.Options()})
	}
	return err
}

// Search finds the first match at or after the byte offset from, without
// setting $~. It returns the offsets at which each group starts and ends, or
// nil. They are valid until Ruby code runs or the next search starts.
func (re *Regexp) Search(t *vm.Thread, s *String, from int) ([]int, error) {
	matcher, subject, err := re.prepare(t, s)
	if err != nil {
		return nil, err
	}
	groups, err := matcher.Search(re.Regexp, subject, from)
	if err != nil || s.Len() < len(subject.Bytes) {
		return nil, re.searchError(t, err)
	}
	return groups, nil
}

// SearchWithin is Search in what follows the byte offset origin: the pattern
// cannot see the bytes before, and from and the result count from there.
func (re *Regexp) SearchWithin(t *vm.Thread, s *String, origin, from int) ([]int, error) {
	return re.run(t, s, origin, from, (*regex.Matcher).Search)
}

// MatchAt is SearchWithin for a match that starts exactly at the offset at.
func (re *Regexp) MatchAt(t *vm.Thread, s *String, origin, at int) ([]int, error) {
	// A lexer tries one pattern after another, and most fail at once.
	if re.Regexp != nil && re.Encoding() <= charset.USASCII && s.IsASCII() && origin+at < s.Len() && re.CannotStartWith(s.Bytes()[origin+at]) {
		return nil, nil
	}
	return re.run(t, s, origin, at, (*regex.Matcher).MatchAt)
}

func (re *Regexp) searchBackward(t *vm.Thread, s *String, from int) ([]int, error) {
	return re.run(t, s, 0, from, (*regex.Matcher).SearchBackward)
}

func (re *Regexp) run(t *vm.Thread, s *String, origin, from int, search func(*regex.Matcher, *regex.Regexp, regex.Subject, int) ([]int, error)) ([]int, error) {
	matcher, subject, err := re.prepare(t, s)
	if err != nil {
		return nil, err
	}
	subject.Bytes = subject.Bytes[origin:]
	groups, err := search(matcher, re.Regexp, subject, from)
	if err != nil || s.Len() < origin+len(subject.Bytes) {
		return nil, re.searchError(t, err)
	}
	return groups, nil
}

func (re *Regexp) searchAndRecord(t *vm.Thread, s *String, from int) (*MatchData, error) {
	groups, err := re.Search(t, s, from)
	if err != nil {
		return nil, err
	}
	return record(t, re, s, groups), nil
}

func toSubject(t *vm.Thread, v Value) (*String, error) {
	if sym, ok := v.AsSymbol(); ok {
		return sym.ToString(), nil
	}
	return t.ToStr(v)
}

// subjectAndOffset converts the arguments of match. The String is nil if no match is possible.
// With clamp, a position past the end is the end.
func subjectAndOffset(t *vm.Thread, v Value, position []Value, clamp bool) (s *String, from int, err error) {
	if len(position) > 0 {
		from, err = t.ToInt(position[0])
	}
	if v.IsNil() || err != nil {
		return nil, 0, err
	}
	if s, err = toSubject(t, v); err != nil || from == 0 {
		return s, 0, err
	}
	offset := byteOffset(s, from)
	switch {
	case offset >= 0:
		return s, offset, nil
	case from > 0 && clamp:
		return s, s.Len(), nil
	}
	return nil, 0, nil
}

func regexpMatchOperator(t *vm.Thread, re *Regexp, v Value) (Value, error) {
	if v.IsNil() {
		t.SetBackref(object.Nil)
		return object.Nil, nil
	}
	s, err := toSubject(t, v)
	if err != nil {
		return object.Nil, err
	}
	match, err := re.searchAndRecord(t, s, 0)
	if match == nil {
		return object.Nil, err
	}
	return object.Int(CharIndex(match.subject, match.groups[0])), nil
}

func regexpMatchLastLine(t *vm.Thread, re *Regexp) (Value, error) {
	line := t.LastLine()
	if !line.Is(object.KindString) {
		line = object.Nil
	}
	return regexpMatchOperator(t, re, line)
}

func regexpCaseEqual(t *vm.Thread, re *Regexp, v Value) (Value, error) {
	s, ok := v.AsString()
	var err error
	if sym, isSymbol := v.AsSymbol(); isSymbol {
		s = sym.ToString()
	} else if !ok {
		if s, err = t.CheckString(v); s == nil {
			t.SetBackref(object.Nil)
			return object.False, err
		}
	}
	match, err := re.searchAndRecord(t, s, 0)
	return object.Bool(match != nil), err
}

func regexpMatch(t *vm.Thread, re *Regexp, args []Value) (Value, error) {
	if err := re.Check(t); err != nil {
		return object.Nil, err
	}
	s, from, err := subjectAndOffset(t, args[0], args[1:], true)
	if s == nil {
		t.SetBackref(object.Nil)
		return object.Nil, err
	}
	match, err := re.searchAndRecord(t, s, from)
	if match == nil {
		return object.Nil, err
	}
	if match.escaped = true; t.BlockGiven() {
		return t.Yield(match.Value())
	}
	return match.Value(), nil
}

func regexpMatches(t *vm.Thread, re *Regexp, args []Value) (Value, error) {
	return re.matches(t, args[0], args[1:])
}

func (re *Regexp) matches(t *vm.Thread, v Value, position []Value) (Value, error) {
	s, from, err := subjectAndOffset(t, v, position, false)
	if s == nil {
		return object.False, err
	}
	groups, err := re.Search(t, s, from)
	return object.Bool(groups != nil), err
}

func regexpLastMatch(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if len(args) == 0 {
		return getLastMatch(t)
	}
	match, ok := matchDataType.Of(t.Backref())
	if !ok {
		return object.Nil, nil
	}
	group, err := match.groupNumber(t, args[0])
	return match.group(match.fromEnd(group)), err
}
