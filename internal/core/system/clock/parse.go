package clock

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/numparse"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// timeParser reads the String form of Time.new: "2024-12-25 00:00:00.5 +09:00".
type timeParser struct {
	t     *vm.Thread
	text  string
	at    int
	parts []Value // as the other form of Time.new takes them
}

const spaces = " \t\n\v\f\r"

func parseTime(t *vm.Thread, s *object.String, precision Value) (_ []Value, err error) {
	if !s.Encoding().ASCIICompatible() {
		return nil, t.ArgumentError("time string should have ASCII compatible encoding")
	}
	digits := 9
	if precision.IsNil() {
		digits = -1
	} else if !precision.IsUndef() {
		if digits, err = t.ToInt(precision); err != nil {
			return nil, err
		}
	}
	p := timeParser{t: t, text: s.View(), parts: make([]Value, 1, 7)}
	if p.sees("+-") {
		p.at++
	}
	year := p.digits()
	switch {
	case year == "" || strings.Trim(p.text, spaces) != p.text:
		return nil, t.ArgumentError("can't parse: %s", t.Describe(s.Value()))
	case len(year) < 4:
		return nil, t.ArgumentError("year must be 4 or more digits: %s", p.text[:p.at])
	}
	p.parts[0], _ = numparse.Integer(p.text[:p.at], 10, false)
	if p.at == len(p.text) {
		return p.parts, nil
	}
	if err := p.dateAndTime(digits); err != nil {
		return nil, err
	}
	switch rest := strings.Fields(p.text[p.at:]); {
	case len(rest) > 1:
		return nil, t.ArgumentError("can't parse at: %s", strings.Join(rest[1:], " "))
	case len(rest) == 1:
		return append(append(p.parts, make([]Value, 6-len(p.parts))...), object.Str(rest[0])), nil
	case len(p.parts) < 6:
		return nil, t.ArgumentError("no time information")
	}
	return p.parts, nil
}

func (p *timeParser) sees(set string) bool {
	return p.at < len(p.text) && strings.IndexByte(set, p.text[p.at]) >= 0
}

func (p *timeParser) digits() string {
	start := p.at
	for p.at < len(p.text) && '0' <= p.text[p.at] && p.text[p.at] <= '9' {
		p.at++
	}
	return p.text[start:p.at]
}

// pair reads a separator and two digits.
func (p *timeParser) pair(name string) error {
	start := p.at
	p.at++
	if digits := p.digits(); len(digits) == 2 {
		p.parts = append(p.parts, object.Int(int(digits[0]-'0')*10+int(digits[1]-'0')))
		return nil
	}
	after := ""
	if c := p.text[start]; c == '-' || c == ':' {
		after = " after '" + string(c) + "'"
	}
	return p.t.ArgumentError("two digits %s is expected%s: %s", name, after, p.text[start:min(start+11, len(p.text))])
}

func (p *timeParser) dateAndTime(precision int) error {
	for _, name := range [...]string{"mon", "mday"} {
		if !p.sees("-") {
			return nil
		}
		if err := p.pair(name); err != nil {
			return err
		}
	}
	start := p.at + 1
	if !p.sees(" T") || start == len(p.text) || p.text[start] < '0' || p.text[start] > '9' {
		return nil
	}
	soFar := func() string { return p.text[start:min(p.at+1, len(p.text))] }
	names := [...]string{"hour", "min", "sec"}
	for i, name := range names {
		switch err := p.pair(name); {
		case err != nil:
			return err
		case name == "sec":
		case p.sees("."):
			return p.t.ArgumentError("fraction %s is not supported: %s", name, soFar())
		case !p.sees(":"):
			return p.t.ArgumentError("missing %s part: %s", names[i+1], soFar())
		}
	}
	if !p.sees(".") {
		return nil
	}
	p.at++
	shown, fraction := soFar(), p.digits()
	if precision >= 0 {
		fraction = fraction[:min(precision, len(fraction))]
	}
	if fraction == "" {
		return p.t.ArgumentError("subsecond expected after dot: %s", shown)
	}
	if len(fraction) <= 9 { // the usual case needs no big numbers
		n, _ := strconv.Atoi(fraction)
		scale := int(math.Pow10(len(fraction)))
		p.parts[5] = numeric.NewRational(object.Int(p.parts[5].Int()*scale+n), object.Int(scale))
		return nil
	}
	second, _ := new(big.Rat).SetString(strconv.Itoa(p.parts[5].Int()) + "." + fraction)
	if second == nil {
		return p.t.ArgumentError("subsecx out of range")
	}
	p.parts[5] = rational(second)
	return nil
}
