package text

import "github.com/garv-vm/garv/internal/text/charset"

// Literal returns re as it would be written, in UTF-8. It is empty until re is initialised.
func (re *Regexp) Literal() string {
	if re.Regexp == nil {
		return ""
	}
	return string(appendLiteral(nil, re.Source(), re.Encoding(), charset.UTF8, re.Options()))
}

// AsMatchData returns the MatchData that v is, if it is one.
func AsMatchData(v Value) (*MatchData, bool) { return matchDataType.Of(v) }

// Groups returns the name of each group, or "", and what it has matched, or nil. It leaves out those past most.
func (m *MatchData) Groups(most int) (names []string, texts []*String) {
	names, texts = make([]string, m.size()), make([]*String, min(m.size(), most))
	if m.regexp != nil {
		for _, name := range m.names() {
			for _, group := range name.Groups {
				names[group] = name.Name
			}
		}
	}
	for i := range texts {
		if start, end := m.span(i); start >= 0 {
			texts[i] = m.subject.Slice(start, end)
		}
	}
	return names, texts
}
