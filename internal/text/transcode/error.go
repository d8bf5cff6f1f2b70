package transcode

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
)

// An Error describes input that a stage rejected.
type Error struct {
	Result    Result
	From, To  charset.Encoding // those of the stage, not of the whole converter
	Bytes     []byte           // what was rejected
	ReadAgain []byte           // what had to be read to know it, and is not lost
	converter *Converter
}

func dump(b []byte) []byte { return quote.AppendDump(nil, b, charset.Binary) }

// Error returns CRuby's message.
func (e *Error) Error() string {
	switch {
	case e.Result == Incomplete:
		return fmt.Sprintf("incomplete %s on %s", dump(e.Bytes), e.From)
	case len(e.ReadAgain) > 0:
		return fmt.Sprintf("%s followed by %s on %s", dump(e.Bytes), dump(e.ReadAgain), e.From)
	case e.Result == InvalidBytes:
		return fmt.Sprintf("%s on %s", dump(e.Bytes), e.From)
	}
	char := dump(e.Bytes)
	if c, n := e.From.Decode(e.Bytes); e.From == charset.UTF8 && n == len(e.Bytes) {
		char = fmt.Appendf(nil, "U+%04X", c)
	}
	from, to, _ := e.converter.Encodings()
	if StageName(e.From) == from.Name() && StageName(e.To) == to.Name() {
		return fmt.Sprintf("%s from %s to %s", char, from, to)
	}
	message := fmt.Sprintf("%s to %s in conversion from %s", char, StageName(e.To), from.Name())
	for _, step := range e.converter.Path() {
		if step.Decorator == 0 {
			message += " to " + StageName(step.To)
		}
	}
	return message
}

// StageName returns an encoding's name as errors give it. CRuby's converters
// spell some in capitals, which shows in messages.
func StageName(e charset.Encoding) string {
	name := e.Name()
	if strings.HasPrefix(name, "mac") || e == charset.SJISDoCoMo || e.SingleByte() && strings.HasPrefix(name, "Windows") {
		return strings.ToUpper(name)
	}
	return name
}

// A NotFoundError says that no converter exists. The names are as the program
// gave them, since they need not be those of any encoding.
type NotFoundError struct {
	From, To string
	Flags    Flags
}

// Error returns CRuby's message.
func (e *NotFoundError) Error() string {
	var parts, names []string
	switch {
	case e.From != "" && e.To != "":
		parts = append(parts, e.From+" to "+e.To)
	case e.From+e.To != "":
		parts = append(parts, e.From+e.To)
	}
	for _, flag := range [...]Flags{UniversalNewline, CRLFNewline, CRNewline, LFNewline, XMLText, XMLAttrContent, XMLAttrQuote} {
		if e.Flags&flag != 0 {
			names = append(names, strings.TrimSuffix(DecoratorName(flag), "_escape"))
		}
	}
	if names != nil {
		parts = append(parts, strings.Join(names, ","))
	}
	if parts == nil {
		parts = []string{"no-conversion"}
	}
	return "code converter not found (" + strings.Join(parts, " with ") + ")"
}
