package transcode

// decoratorOrder is the order in which decorators apply.
var decoratorOrder = [...]struct {
	flag Flags
	name string
}{
	{XMLText, "xml_text_escape"},
	{XMLAttrContent, "xml_attr_content_escape"},
	{XMLAttrQuote, "xml_attr_quote"},
	{CRLFNewline, "crlf_newline"},
	{CRNewline, "cr_newline"},
	{LFNewline, "lf_newline"},
	{UniversalNewline, "universal_newline"},
}

// DecoratorName returns the name that a conversion path gives to a decorator.
func DecoratorName(flag Flags) string {
	for _, d := range decoratorOrder {
		if d.flag == flag {
			return d.name
		}
	}
	return ""
}

// FindDecorator is the inverse of DecoratorName. It returns 0 for other names.
func FindDecorator(name string) Flags {
	for _, d := range decoratorOrder {
		if d.name == name {
			return d.flag
		}
	}
	return 0
}

func decoratorSteps(flags Flags) (steps []Step) {
	for _, d := range decoratorOrder {
		if flags&d.flag != 0 {
			steps = append(steps, Step{Decorator: d.flag})
		}
	}
	return steps
}

// decorate rewrites one byte.
func decorate(s *stage, dst, src []byte) ([]byte, int, Result) {
	c, text := src[0], ""
	switch s.Decorator {
	case UniversalNewline, LFNewline:
		afterCR := s.state == '\r'
		if s.state = rune(c); afterCR && c != '\n' {
			dst = append(dst, '\n')
		}
		if c == '\r' {
			return dst, 1, Finished
		}
	case CRLFNewline:
		if c == '\n' {
			text = "\r\n"
		}
	case CRNewline:
		if c == '\n' {
			text = "\r"
		}
	case XMLAttrQuote:
		if s.state == 0 {
			dst, s.state = append(dst, '"'), '"'
		}
	default:
		text = xmlEntity(c, s.Decorator == XMLAttrContent)
	}
	if text == "" {
		return append(dst, c), 1, Finished
	}
	return append(dst, text...), 1, Finished
}

func finishDecorating(s *stage, dst []byte) []byte {
	switch {
	case s.Decorator == XMLAttrQuote && s.state == 0:
		return append(dst, `""`...)
	case s.Decorator == XMLAttrQuote:
		return append(dst, '"')
	case s.state == '\r':
		return append(dst, '\n')
	}
	return dst
}

func xmlEntity(c byte, inAttribute bool) string {
	switch {
	case c == '&':
		return "&amp;"
	case c == '<':
		return "&lt;"
	case c == '>':
		return "&gt;"
	case c == '"' && inAttribute:
		return "&quot;"
	case c == '\'' && inAttribute:
		return "&apos;"
	}
	return ""
}
