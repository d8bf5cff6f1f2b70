package charset

import "unicode"

// RecentCases are the pairs of cases that Unicode 16 and 17 have added, since Go's tables end at 15.
var RecentCases = unicode.SpecialCase{
	small(0x19b, 0x19b, 0xa7dc), small(0x264, 0x264, 0xa7cb), alternate(0x1c89, 0x1c8a),
	capital(0xa7cb, 0xa7cb, 0x264), alternate(0xa7cc, 0xa7cf), alternate(0xa7d2, 0xa7d5), alternate(0xa7da, 0xa7db), capital(0xa7dc, 0xa7dc, 0x19b),
	capital(0x10d50, 0x10d65, 0x10d70), small(0x10d70, 0x10d85, 0x10d50), capital(0x16ea0, 0x16eb8, 0x16ebb), small(0x16ebb, 0x16ed3, 0x16ea0),
}

func small(first, last, capital rune) unicode.CaseRange {
	return caseRange(first, last, capital-first, 0)
}

func capital(first, last, small rune) unicode.CaseRange {
	return caseRange(first, last, 0, small-first)
}

// alternate is for a run in which each capital comes just before its small letter.
func alternate(first, last rune) unicode.CaseRange {
	return caseRange(first, last, unicode.UpperLower, unicode.UpperLower)
}

func caseRange(first, last, toUpper, toLower rune) unicode.CaseRange {
	return unicode.CaseRange{Lo: uint32(first), Hi: uint32(last), Delta: [unicode.MaxCase]rune{toUpper, toLower, toUpper}}
}
