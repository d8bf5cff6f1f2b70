package vocabulary

import (
	"html"
	"strings"
	"sync"
	"unicode/utf8"
)

// HTML5Entity returns the text of &name; or "".
func HTML5Entity(name string) string {
	switch name {
	case "semi":
		return ";"
	case "nLt": // Go's table leaves out the two whose text is longer than their reference
		return "\u226A\u20D2"
	case "nGt":
		return "\u226B\u20D2"
	}
	text := html.UnescapeString("&" + name + ";")
	if strings.HasSuffix(text, ";") { // at most a prefix matched
		return ""
	}
	return text
}

// LegacyEntity finds the longest start of name that HTML5 accepts with no semicolon. It returns its text and length.
func LegacyEntity(name string) (text string, length int) {
	const longest = len("frac12")
	name = name[:min(len(name), longest)]
	text = html.UnescapeString("&" + name)
	if len(text) == 1+len(name) && text[0] == '&' {
		return "", 0
	}
	_, size := utf8.DecodeRuneInString(text)
	return text[:size], len(name) - (len(text) - size)
}

// HTML4Entity returns the character of &name; or 0.
func HTML4Entity(name string) rune {
	codes, _ := html4Entities()
	return codes[name]
}

// HTML4EntityName returns the name of a character, or "".
func HTML4EntityName(r rune) string {
	_, names := html4Entities()
	return names[r]
}

var html4Entities = sync.OnceValues(func() (map[string]rune, map[rune]string) {
	codes, names := map[string]rune{}, map[rune]string{}
	for name := range strings.FieldsSeq(html4Names) {
		codes[name], _ = utf8.DecodeRuneInString(HTML5Entity(name))
	}
	codes["lang"], codes["rang"] = 0x2329, 0x232A // HTML5 moved these
	for name, r := range codes {
		names[r] = name
	}
	return codes, names
})

const html4Names = `apos
nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 acute micro para
middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave
Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc
Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc
iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml fnof Alpha
Beta Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi Rho Sigma Tau Upsilon Phi Chi Psi Omega
alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigmaf sigma tau upsilon phi
chi psi omega thetasym upsih piv bull hellip prime Prime oline frasl weierp image real trade alefsym larr uarr rarr
darr harr crarr lArr uArr rArr dArr hArr forall part exist empty nabla isin notin ni prod sum minus lowast radic prop
infin ang and or cap cup int there4 sim cong asymp ne equiv le ge sub sup nsub sube supe oplus otimes perp sdot lceil
rceil lfloor rfloor lang rang loz spades clubs hearts diams quot amp lt gt OElig oelig Scaron scaron Yuml circ tilde
ensp emsp thinsp zwnj zwj lrm rlm ndash mdash lsquo rsquo sbquo ldquo rdquo bdquo dagger Dagger permil lsaquo rsaquo
euro`
