package sourcetext

import (
	"cmp"
	"slices"
	"unicode/utf16"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/iseq"
)

// A Coloured is a source text as the explorer's colour.js reads it. Places in it
// count UTF-16 units, as those of a JavaScript string do.
type Coloured struct {
	Source string `json:"source"`
	// A stretch begins at each of Starts, and has the colour named by that letter of Colours.
	Starts  []int32 `json:"starts"`
	Colours string  `json:"colours"`

	places []int32 // of each byte offset in the original
}

// The colours.
const (
	plain    = ' '
	keyword  = 'k'
	constant = 'C'
	variable = 'v' // with a sigil
	number   = 'n'
	text     = 's'
	symbol   = 'y'
	comment  = 'c'
	method   = 'm' // the name in a def
)

var colours = map[syntax.TokenKind]byte{
	"kw": keyword, "embexpr_beg": keyword, "embexpr_end": keyword, "embvar": keyword, "tlambda": keyword,
	"const": constant, "ivar": variable, "cvar": variable, "gvar": variable, "backref": variable,
	"int": number, "float": number, "rational": number, "imaginary": number,
	"CHAR": text, "tstring_beg": text, "tstring_content": text, "tstring_end": text, "label_end": text, "backtick": text,
	"regexp_beg": text, "regexp_end": text, "heredoc_beg": text, "heredoc_end": text,
	"qwords_beg": text, "words_beg": text, "qsymbols_beg": text, "symbols_beg": text,
	"symbeg": symbol, "label": symbol,
	"comment": comment, "embdoc_beg": comment, "embdoc": comment, "embdoc_end": comment, "__end__": comment,
}

// Colour decodes and colours source, which is in enc. It may have syntax errors.
func Colour(source string, enc iseq.Encoding) *Coloured {
	c := &Coloured{Source: Decode(source, enc), Starts: []int32{0}, places: make([]int32, len(source)+1)}
	units := int32(0)
	for at, char := range characters(source, enc) {
		c.places[at] = units
		for _, r := range char {
			units += int32(utf16.RuneLen(r))
		}
	}
	c.places[len(source)] = units

	tokens := syntax.Tokenize([]byte(source), syntax.Options{Encoding: string(enc), Eval: true, GrammarOnly: true}).Tokens
	slices.SortStableFunc(tokens, func(a, b syntax.Token) int { return cmp.Compare(a.Start, b.Start) }) // heredocs come early
	letters := []byte{plain}
	var previous syntax.Token
	for _, token := range tokens {
		colour := cmp.Or(colours[token.Kind], plain)
		switch {
		case previous.Kind == "symbeg" && previous.End-previous.Start == 1:
			colour = symbol
		case token.Kind == "ident" && token.State&syntax.ExprEndFn != 0 && (previous.State&syntax.ExprFname != 0 || previous.Kind == "period"):
			colour = method
		}
		if colour != letters[len(letters)-1] {
			c.Starts, letters = append(c.Starts, c.Place(token.Start)), append(letters, colour)
		}
		previous = token
	}
	c.Colours = string(letters)
	return c
}

// Place converts a byte offset of the original, such as one of an instruction's span.
func (c *Coloured) Place(offset int32) int32 {
	return c.places[max(0, min(int(offset), len(c.places)-1))]
}
