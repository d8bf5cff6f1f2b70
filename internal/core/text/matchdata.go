package text

import (
	"slices"
	"strconv"

	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/internal/text/regex"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// MatchData is the result of a match.
type MatchData struct {
	object.Header
	regexp  *Regexp // nil until asked for, if the pattern was a String
	subject *String // frozen
	groups  []int   // the byte offsets at which each starts and ends, or -1
	escaped bool    // Ruby code has seen the object, see record

	// These spare the usual match two more allocations.
	room      String
	fewGroups [8]int
}

var matchDataType = object.NewType[MatchData]()

func installMatchData(m *vm.VM) {
	class := m.DefineClass("MatchData", m.Classes.Object)
	m.SetKindClass(matchDataType.Kind(), class)
	class.Allocator = allocateMatchData
	m.Methods(class, defineMatchData)
	defineMatchGlobals(m)
}

// allocateMatchData serves dup and clone. It starts as an empty match, so that every method is safe.
func allocateMatchData(class *object.Class) Value {
	match := matchDataType.New(class)
	match.subject, _ = object.Str("").Freeze().AsString()
	match.groups, match.escaped = match.fewGroups[:2], true
	return match.Value()
}

func defineMatchData(c *vm.Methods) {
	c.Singleton().Undef("new", "allocate")
	c.Private("initialize_copy", vm.Fixed1(matchInitializeCopy))
	c.Define("==", vm.Fixed1(matchEqual), "eql?")
	c.Define("[]", vm.Ranged(1, 2, matchAref).Leaf())
	c.Define("begin", vm.Fixed1(matchBegin).Leaf())
	c.Define("bytebegin", vm.Fixed1(matchBytebegin))
	c.Define("byteend", vm.Fixed1(matchByteend))
	c.Define("byteoffset", vm.Fixed1(matchByteoffset))
	c.Define("captures", vm.Fixed0(matchCaptures).Leaf(), "deconstruct")
	c.Define("deconstruct_keys", vm.Fixed1(matchDeconstructKeys))
	c.Define("end", vm.Fixed1(matchEnd).Leaf())
	c.Define("hash", vm.Fixed0(matchHash))
	c.Define("inspect", vm.Fixed0(matchInspect))
	c.Define("match", vm.Fixed1(matchMatch))
	c.Define("match_length", vm.Fixed1(matchMatchLength))
	c.Define("named_captures", vm.WithKeywords(0, 0, matchNamedCaptures))
	c.Define("names", vm.Fixed0(matchNames))
	c.Define("offset", vm.Fixed1(matchOffset))
	c.Define("post_match", vm.Fixed0(matchPostMatch).Leaf())
	c.Define("pre_match", vm.Fixed0(matchPreMatch).Leaf())
	c.Define("regexp", vm.Fixed0(matchRegexp))
	c.Define("size", vm.Fixed0(matchSize).Leaf(), "length")
	c.Define("string", vm.Fixed0(matchString).Leaf())
	c.Define("to_a", vm.Fixed0(matchToA).Leaf())
	c.Define("to_s", vm.Fixed0(matchToS).Leaf())
	c.Define("values_at", vm.Ranged(0, vm.Unlimited, matchValuesAt))
}

func (m *MatchData) size() int { return len(m.groups) / 2 }

// fromEnd resolves a negative group number, which cannot reach the whole match.
func (m *MatchData) fromEnd(group int) int {
	if group < 0 && group+m.size() > 0 {
		return group + m.size()
	}
	return group
}

func (m *MatchData) span(group int) (start, end int) {
	if uint(group) >= uint(m.size()) {
		return -1, -1
	}
	return m.groups[2*group], m.groups[2*group+1]
}

func (m *MatchData) group(group int) Value {
	if start, end := m.span(group); start >= 0 {
		return m.subject.Slice(start, end).Value()
	}
	return object.Nil
}

func (m *MatchData) list(first, count int) *object.Array {
	list := object.NewArrayBuffer(count)
	for i := range count {
		list.Push(m.group(first + i))
	}
	return list
}

func (m *MatchData) names() []regex.Name {
	if m.regexp == nil {
		return nil
	}
	return m.regexp.Names()
}

// lastMatched picks among groups of one name: the last that took part, or else the last.
func lastMatched(candidates, groups []int) int {
	for _, group := range slices.Backward(candidates) {
		if groups[2*group] >= 0 {
			return group
		}
	}
	return candidates[len(candidates)-1]
}

func namedGroup(t *vm.Thread, re *Regexp, groups []int, name string) (int, error) {
	if re != nil {
		if candidates := re.GroupsNamed(name); candidates != nil {
			return lastMatched(candidates, groups), nil
		}
	}
	return -1, t.IndexError("undefined group name reference: %s", name)
}

// groupNumber converts the name or number of a group.
func (m *MatchData) groupNumber(t *vm.Thread, v Value) (int, error) {
	if sym, ok := v.AsSymbol(); ok {
		return namedGroup(t, m.regexp, m.groups, sym.Name())
	}
	if s, ok := v.AsString(); ok {
		return namedGroup(t, m.regexp, m.groups, s.View())
	}
	return t.ToInt32(v)
}

// existingSpan returns the bytes of the group v, which the pattern must have.
func (m *MatchData) existingSpan(t *vm.Thread, v Value) (start, end int, err error) {
	group, err := m.groupNumber(t, v)
	if err == nil && uint(group) >= uint(m.size()) {
		err = t.IndexError("index %d out of matches", group)
	}
	if err != nil {
		return -1, -1, err
	}
	start, end = m.span(group)
	return start, end, nil
}

func (m *MatchData) charIndex(offset int) int {
	if offset < 0 {
		return offset
	}
	return CharIndex(m.subject, offset)
}

func offsetPair(start, end int, err error) (Value, error) {
	if start < 0 {
		return object.NewArray(object.Nil, object.Nil).Value(), err
	}
	return object.NewArray(object.Int(start), object.Int(end)).Value(), err
}

func matchBegin(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	start, _, err := m.existingSpan(t, v)
	return offsetOrNil(m.charIndex(start), err)
}

func matchEnd(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	_, end, err := m.existingSpan(t, v)
	return offsetOrNil(m.charIndex(end), err)
}

func matchOffset(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	start, end, err := m.existingSpan(t, v)
	return offsetPair(m.charIndex(start), m.charIndex(end), err)
}

func matchBytebegin(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	start, _, err := m.existingSpan(t, v)
	return offsetOrNil(start, err)
}

func matchByteend(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	_, end, err := m.existingSpan(t, v)
	return offsetOrNil(end, err)
}

func matchByteoffset(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	return offsetPair(m.existingSpan(t, v))
}

func matchMatch(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	start, end, err := m.existingSpan(t, v)
	if start < 0 {
		return object.Nil, err
	}
	return m.subject.Slice(start, end).Value(), nil
}

func matchMatchLength(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	start, end, err := m.existingSpan(t, v)
	if start < 0 {
		return object.Nil, err
	}
	return object.Int(Length(m.subject.Slice(start, end))), nil
}

func matchAref(t *vm.Thread, m *MatchData, args []Value) (Value, error) {
	switch v := args[0]; {
	case !vm.Arg(args, 1).IsNil():
	case v.IsInt() || v.Is(object.KindSymbol) || v.Is(object.KindString):
		group, err := m.groupNumber(t, v)
		return m.group(m.fromEnd(group)), err
	default:
		args = args[:1]
	}
	return t.Call(m.list(0, m.size()).Value(), object.Intern("[]"), args...)
}

func matchValuesAt(t *vm.Thread, m *MatchData, args []Value) (Value, error) {
	values := object.NewArrayBuffer(len(args))
	for _, v := range args {
		r, isRange := v.AsRange()
		if !isRange {
			group, err := m.groupNumber(t, v)
			if err != nil {
				return object.Nil, err
			}
			values.Push(m.group(m.fromEnd(group)))
			continue
		}
		first, count, ok, err := t.RangeSpan(r, m.size(), false)
		if !ok && err == nil {
			err = t.RangeError("%s out of range", t.Describe(v))
		}
		if err == nil && count >= 1<<60 { // beyond the longest Array of CRuby
			err = t.IndexError("index %d too big", count)
		}
		if err == nil {
			err = t.Reserve(count, 16)
		}
		if err != nil {
			return object.Nil, err
		}
		values.Concat(m.list(first, count).Elems())
	}
	return values.Value(), nil
}

func matchCaptures(_ *vm.Thread, m *MatchData) (Value, error) {
	return m.list(1, m.size()-1).Value(), nil
}
func matchToA(_ *vm.Thread, m *MatchData) (Value, error)    { return m.list(0, m.size()).Value(), nil }
func matchToS(_ *vm.Thread, m *MatchData) (Value, error)    { return m.group(0), nil }
func matchSize(_ *vm.Thread, m *MatchData) (Value, error)   { return object.Int(m.size()), nil }
func matchString(_ *vm.Thread, m *MatchData) (Value, error) { return m.subject.Value(), nil }
func matchPreMatch(t *vm.Thread, m Value) (Value, error)    { return matchPart(t, m, 0, '`'), nil }
func matchPostMatch(t *vm.Thread, m Value) (Value, error)   { return matchPart(t, m, 0, '\''), nil }

func matchRegexp(t *vm.Thread, m *MatchData) (_ Value, err error) {
	if m.regexp == nil {
		if m.regexp, err = NewRegexp(t, Escape(m.subject.Slice(m.span(0))), 0); err != nil {
			return object.Nil, err
		}
	}
	return m.regexp.Value(), nil
}

func matchNames(t *vm.Thread, m *MatchData) (Value, error) {
	if m.regexp == nil {
		return object.NewArray().Value(), nil
	}
	return regexpNames(t, m.regexp)
}

func (m *MatchData) namedCaptures(t *vm.Thread, symbolize bool) (Value, error) {
	captures := object.NewHash(len(m.names()))
	for _, name := range m.names() {
		text := m.regexp.groupName(name)
		key := text.Value().Freeze()
		if symbolize {
			key = text.Intern().Value()
		}
		if err := captures.Set(t, key, m.group(lastMatched(name.Groups, m.groups))); err != nil {
			return object.Nil, err
		}
	}
	return captures.Value(), nil
}

var idSymbolizeNames = object.Intern("symbolize_names")

func matchNamedCaptures(t *vm.Thread, m *MatchData, _ []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idSymbolizeNames); err != nil {
		return object.Nil, err
	}
	return m.namedCaptures(t, option(keywords, idSymbolizeNames).Truthy())
}

func matchDeconstructKeys(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	if v.IsNil() {
		return m.namedCaptures(t, true)
	}
	keys, ok := v.AsArray()
	if !ok {
		return object.Nil, t.TypeError("wrong argument type %s (expected Array)", t.TypeName(v))
	}
	captures := object.NewHash(0)
	if keys.Len() > len(m.names()) {
		return captures.Value(), nil
	}
	for _, key := range keys.Elems() {
		name, ok := key.AsSymbol()
		if !ok {
			return object.Nil, t.TypeError("wrong argument type %s (expected Symbol)", t.TypeName(key))
		}
		candidates := m.regexp.GroupsNamed(name.Name())
		if candidates == nil {
			break
		}
		captures.SetKeyword(name, m.group(lastMatched(candidates, m.groups)))
	}
	return captures.Value(), nil
}

func matchInitializeCopy(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	other, ok := matchDataType.Of(v)
	if !ok {
		return object.Nil, t.TypeError("initialize_copy should take same class object")
	}
	if err := t.CheckFrozen(m.Value()); err != nil {
		return object.Nil, err
	}
	m.regexp, m.subject, m.groups = other.regexp, other.subject, slices.Clone(other.groups)
	return m.Value(), nil
}

func matchEqual(t *vm.Thread, m *MatchData, v Value) (Value, error) {
	other, ok := matchDataType.Of(v)
	if !ok || !m.subject.Equal(other.subject) || !slices.Equal(m.groups, other.groups) {
		return object.False, nil
	}
	_, err := matchRegexp(t, m)
	if err == nil {
		_, err = matchRegexp(t, other)
	}
	return object.Bool(err == nil && m.regexp.equal(other.regexp)), err
}

func matchHash(t *vm.Thread, m *MatchData) (Value, error) {
	if _, err := matchRegexp(t, m); err != nil {
		return object.Nil, err
	}
	hash := object.MixHash(m.subject.Hash(), m.regexp.hash())
	for _, offset := range m.groups {
		hash = object.MixHash(hash, uint64(offset))
	}
	return object.Int64(int64(hash) >> 2), nil
}

func matchInspect(t *vm.Thread, m *MatchData) (Value, error) {
	if m.regexp == nil {
		return object.Str("#<" + t.ClassName(m.Value()) + ": " + m.subject.Slice(m.span(0)).View() + ">"), nil
	}
	labels := make([]string, m.size())
	for i := 1; i < len(labels); i++ {
		labels[i] = strconv.Itoa(i) + ":"
	}
	for _, name := range m.names() {
		for _, group := range name.Groups {
			labels[group] = name.Name + ":"
		}
	}
	out := append([]byte("#<"), t.ClassName(m.Value())...)
	for i, label := range labels {
		out = append(append(out, ' '), label...)
		if start, end := m.span(i); start < 0 {
			out = append(out, "nil"...)
		} else {
			out = quote.AppendInspect(out, m.subject.Bytes()[start:end], m.subject.Encoding(), t.ResultEncoding())
		}
	}
	return object.NewString(append(out, '>'), t.ResultEncoding()).Value(), nil
}
