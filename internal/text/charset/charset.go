// Package charset names Ruby's encodings and knows their byte structure: where
// a character starts and ends, whether it is valid, and what its code point is.
//
// A Ruby string is bytes plus an encoding, and is never converted behind the
// program's back. A code point is therefore a Unicode scalar only in the
// Unicode encodings; elsewhere it is the character's bytes read as one
// big-endian number. Conversion between encodings is package transcode's job.
package charset

import "strings"

// An Encoding is an index into Ruby's Encoding.list.
type Encoding uint8

// Find returns the encoding with the given name or alias, ignoring ASCII case.
// The names that depend on a VM's settings, such as "external", are not here.
func Find(name string) (Encoding, bool) {
	for i := range table {
		if sameName(table[i].name, name) {
			return Encoding(i), true
		}
		for alias := range strings.FieldsSeq(table[i].aliases) {
			if sameName(alias, name) {
				return Encoding(i), true
			}
		}
	}
	return Binary, false
}

// sameName compares lengths first, which keeps K from matching the Kelvin sign.
func sameName(known, name string) bool {
	return len(known) == len(name) && strings.EqualFold(known, name)
}

// Name returns the canonical name.
func (e Encoding) Name() string { return table[e].name }

// String returns the canonical name.
func (e Encoding) String() string { return table[e].name }

// Names returns the canonical name followed by the aliases.
func (e Encoding) Names() []string {
	return append([]string{table[e].name}, strings.Fields(table[e].aliases)...)
}

// InspectName returns the name that Encoding#inspect and error messages use.
func (e Encoding) InspectName() string {
	if e == Binary {
		return "BINARY (ASCII-8BIT)"
	}
	return table[e].name
}

// Dummy reports whether Ruby knows only the encoding's name, and treats its
// text as bytes. Stateful encodings are dummies.
func (e Encoding) Dummy() bool { return table[e].dummy }

// ASCIICompatible reports whether ASCII text has the same bytes in e.
func (e Encoding) ASCIICompatible() bool {
	return e <= USASCII || e > UTF32 && !table[e].dummy
}

// Unicode reports whether code points are Unicode's.
func (e Encoding) Unicode() bool { return table[e].form >= formUTF8 }

// SingleByte reports whether every character is one byte long.
func (e Encoding) SingleByte() bool { return table[e].form <= formASCII }

// LikeUTF8 reports whether e is UTF-8 or a variant with the same structure.
func (e Encoding) LikeUTF8() bool { return table[e].form == formUTF8 }

// MinLen returns the length in bytes of the shortest character.
func (e Encoding) MinLen() int {
	switch e {
	case UTF16BE, UTF16LE:
		return 2
	case UTF32BE, UTF32LE:
		return 4
	}
	return 1
}

// MaxLen returns the length in bytes of the longest character.
func (e Encoding) MaxLen() int {
	switch table[e].form {
	case formByte, formASCII:
		return 1
	case formShiftJIS, formEUC, formBig5, formCP949, formGBK:
		return 2
	case formEUCJP:
		return 3
	case formCESU8:
		return 6
	}
	return 4
}
