package transcode

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/garv-vm/garv/internal/text/charset"
)

// singleByteCodec returns nil if there is no mapping for e.
func singleByteCodec(e charset.Encoding) codec {
	switch e {
	case charset.ISO8859_1:
		return byteMap{charmap.ISO8859_1, true}
	case charset.ISO8859_2:
		return byteMap{charmap.ISO8859_2, true}
	case charset.ISO8859_3:
		return byteMap{charmap.ISO8859_3, true}
	case charset.ISO8859_4:
		return byteMap{charmap.ISO8859_4, true}
	case charset.ISO8859_5:
		return byteMap{charmap.ISO8859_5, true}
	case charset.ISO8859_6:
		return byteMap{charmap.ISO8859_6, true}
	case charset.ISO8859_7:
		return byteMap{charmap.ISO8859_7, true}
	case charset.ISO8859_8:
		return byteMap{charmap.ISO8859_8, true}
	case charset.ISO8859_9:
		return byteMap{charmap.ISO8859_9, true}
	case charset.ISO8859_10:
		return byteMap{charmap.ISO8859_10, true}
	case charset.ISO8859_13:
		return byteMap{charmap.ISO8859_13, true}
	case charset.ISO8859_14:
		return byteMap{charmap.ISO8859_14, true}
	case charset.ISO8859_15:
		return byteMap{charmap.ISO8859_15, true}
	case charset.ISO8859_16:
		return byteMap{charmap.ISO8859_16, true}
	case charset.KOI8R:
		return byteMap{charmap.KOI8R, false}
	case charset.Windows874:
		return byteMap{charmap.Windows874, false}
	case charset.IBM437:
		return byteMap{charmap.CodePage437, false}
	case charset.CP850:
		return byteMap{charmap.CodePage850, false}
	case charset.IBM852, charset.CP852:
		return byteMap{charmap.CodePage852, false}
	case charset.IBM855, charset.CP855:
		return byteMap{charmap.CodePage855, false}
	case charset.IBM860:
		return byteMap{charmap.CodePage860, false}
	case charset.IBM862:
		return byteMap{charmap.CodePage862, false}
	case charset.IBM863:
		return byteMap{charmap.CodePage863, false}
	case charset.IBM865:
		return byteMap{charmap.CodePage865, false}
	case charset.IBM866:
		return byteMap{charmap.CodePage866, false}
	case charset.Windows1250:
		return byteMap{charmap.Windows1250, false}
	case charset.Windows1251:
		return byteMap{charmap.Windows1251, false}
	case charset.Windows1252:
		return byteMap{charmap.Windows1252, false}
	case charset.Windows1253:
		return byteMap{charmap.Windows1253, false}
	case charset.Windows1254:
		return byteMap{charmap.Windows1254, false}
	case charset.Windows1256:
		return byteMap{charmap.Windows1256, false}
	case charset.Windows1257:
		return byteMap{charmap.Windows1257, false}
	}
	// x/text lacks these, or has later revisions of them.
	switch e {
	case charset.ISO8859_11:
		return upperHalf("\u0080\u0081\u0082\u0083\u0084\u0085\u0086\u0087\u0088\u0089\u008a\u008b\u008c\u008d\u008e\u008f" +
			"\u0090\u0091\u0092\u0093\u0094\u0095\u0096\u0097\u0098\u0099\u009a\u009b\u009c\u009d\u009e\u009f" +
			"\u00a0\u0e01\u0e02\u0e03\u0e04\u0e05\u0e06\u0e07\u0e08\u0e09\u0e0a\u0e0b\u0e0c\u0e0d\u0e0e\u0e0f" +
			"\u0e10\u0e11\u0e12\u0e13\u0e14\u0e15\u0e16\u0e17\u0e18\u0e19\u0e1a\u0e1b\u0e1c\u0e1d\u0e1e\u0e1f" +
			"\u0e20\u0e21\u0e22\u0e23\u0e24\u0e25\u0e26\u0e27\u0e28\u0e29\u0e2a\u0e2b\u0e2c\u0e2d\u0e2e\u0e2f" +
			"\u0e30\u0e31\u0e32\u0e33\u0e34\u0e35\u0e36\u0e37\u0e38\u0e39\u0e3a????\u0e3f" +
			"\u0e40\u0e41\u0e42\u0e43\u0e44\u0e45\u0e46\u0e47\u0e48\u0e49\u0e4a\u0e4b\u0e4c\u0e4d\u0e4e\u0e4f" +
			"\u0e50\u0e51\u0e52\u0e53\u0e54\u0e55\u0e56\u0e57\u0e58\u0e59\u0e5a\u0e5b????")
	case charset.TIS620:
		return upperHalf("????????????????" +
			"????????????????" +
			"?\u0e01\u0e02\u0e03\u0e04\u0e05\u0e06\u0e07\u0e08\u0e09\u0e0a\u0e0b\u0e0c\u0e0d\u0e0e\u0e0f" +
			"\u0e10\u0e11\u0e12\u0e13\u0e14\u0e15\u0e16\u0e17\u0e18\u0e19\u0e1a\u0e1b\u0e1c\u0e1d\u0e1e\u0e1f" +
			"\u0e20\u0e21\u0e22\u0e23\u0e24\u0e25\u0e26\u0e27\u0e28\u0e29\u0e2a\u0e2b\u0e2c\u0e2d\u0e2e\u0e2f" +
			"\u0e30\u0e31\u0e32\u0e33\u0e34\u0e35\u0e36\u0e37\u0e38\u0e39\u0e3a????\u0e3f" +
			"\u0e40\u0e41\u0e42\u0e43\u0e44\u0e45\u0e46\u0e47\u0e48\u0e49\u0e4a\u0e4b\u0e4c\u0e4d\u0e4e\u0e4f" +
			"\u0e50\u0e51\u0e52\u0e53\u0e54\u0e55\u0e56\u0e57\u0e58\u0e59\u0e5a\u0e5b????")
	case charset.KOI8U:
		return upperHalf("─│┌┐└┘├┤┬┴┼▀▄█▌▐░▒▓⌠■∙√≈≤≥\u00a0⌡°²·÷═║╒ёє╔ії╗╘╙╚╛ґ╝╞╟╠╡ЁЄ╣ІЇ╦╧╨╩╪Ґ╬©" +
			"юабцдефгхийклмнопярстужвьызшэщчъЮАБЦДЕФГХИЙКЛМНОПЯРСТУЖВЬЫЗШЭЩЧЪ")
	case charset.IBM720:
		return upperHalf("??\u00e9\u00e2?\u00e0?\u00e7\u00ea\u00eb\u00e8\u00ef\u00ee???" +
			"?\u0651\u0652\u00f4\u00a4\u0640\u00fb\u00f9\u0621\u0622\u0623\u0624\u00a3\u0625\u0626\u0627" +
			"\u0628\u0629\u062a\u062b\u062c\u062d\u062e\u062f\u0630\u0631\u0632\u0633\u0634\u0635\u00ab\u00bb" +
			"\u2591\u2592\u2593\u2502\u2524\u2561\u2562\u2556\u2555\u2563\u2551\u2557\u255d\u255c\u255b\u2510" +
			"\u2514\u2534\u252c\u251c\u2500\u253c\u255e\u255f\u255a\u2554\u2569\u2566\u2560\u2550\u256c\u2567" +
			"\u2568\u2564\u2565\u2559\u2558\u2552\u2553\u256b\u256a\u2518\u250c\u2588\u2584\u258c\u2590\u2580" +
			"\u0636\u0637\u0638\u0639\u063a\u0641\u00b5\u0642\u0643\u0644\u0645\u0646\u0647\u0648\u0649\u064a" +
			"\u2261\u064b\u064c\u064d\u064e\u064f\u0650\u2248\u00b0\u2219\u00b7\u221a\u207f\u00b2\u25a0\u00a0")
	case charset.IBM737:
		return upperHalf("ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρσςτυφχψ░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
			"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀ωάέήϊίόύϋώΆΈΉΊΌΎΏ±≥≤ΪΫ÷≈°∙·√ⁿ²■\u00a0")
	case charset.IBM775:
		return upperHalf("ĆüéāäģåćłēŖŗīŹÄÅÉæÆōöĢ¢ŚśÖÜø£Ø×¤ĀĪóŻżź”¦©®¬½¼Ł«»░▒▓│┤ĄČĘĖ╣║╗╝ĮŠ┐" +
			"└┴┬├─┼ŲŪ╚╔╩╦╠═╬Žąčęėįšųūž┘┌█▄▌▐▀ÓßŌŃõÕµńĶķĻļņĒŅ’\u00ad±“¾¶§÷„°∙·¹³²■\u00a0")
	case charset.IBM857:
		return upperHalf("ÇüéâäàåçêëèïîıÄÅÉæÆôöòûùİÖÜø£ØŞşáíóúñÑĞğ¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐" +
			"└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ºªÊËÈ?ÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµ?×ÚÛÙìÿ¯´\u00ad±?¾¶§÷¸°¨·¹³²■\u00a0")
	case charset.IBM861:
		return upperHalf("ÇüéâäàåçêëèÐðÞÄÅÉæÆôöþûÝýÖÜø£Ø₧ƒáíóúÁÍÓÚ¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
			"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0")
	case charset.IBM864:
		return upperHalf("\u00b0\u00b7\u2219\u221a\u2592\u2500\u2502\u253c\u2524\u252c\u251c\u2534\u2510\u250c\u2514\u2518" +
			"\u03b2\u221e\u03c6\u00b1\u00bd\u00bc\u2248\u00ab\u00bb\ufef7\ufef8??\ufefb\ufefc\ufe73" +
			"\u00a0\u00ad\ufe82\u00a3\u00a4\ufe84?\u20ac\ufe8e\ufe8f\ufe95\ufe99\u060c\ufe9d\ufea1\ufea5" +
			"\u0660\u0661\u0662\u0663\u0664\u0665\u0666\u0667\u0668\u0669\ufed1\u061b\ufeb1\ufeb5\ufeb9\u061f" +
			"\u00a2\ufe80\ufe81\ufe83\ufe85\ufeca\ufe8b\ufe8d\ufe91\ufe93\ufe97\ufe9b\ufe9f\ufea3\ufea7\ufea9" +
			"\ufeab\ufead\ufeaf\ufeb3\ufeb7\ufebb\ufebf\ufec1\ufec5\ufecb\ufecf\u00a6\u00ac\u00f7\u00d7\ufec9" +
			"\u0640\ufed3\ufed7\ufedb\ufedf\ufee3\ufee7\ufeeb\ufeed\ufeef\ufef3\ufebd\ufecc\ufece\ufecd\ufee1" +
			"\ufe7d\u0651\ufee5\ufee9\ufeec\ufef0\ufef2\ufed0\ufed5\ufef5\ufef6\ufedd\ufed9\ufef1\u25a0?")
	case charset.IBM869:
		return upperHalf("??????Ά?·¬¦‘’Έ―ΉΊΪΌ??ΎΫ©Ώ²³ά£έήίϊΐόύΑΒΓΔΕΖΗ½ΘΙ«»░▒▓│┤ΚΛΜΝ╣║╗╝ΞΟ┐" +
			"└┴┬├─┼ΠΡ╚╔╩╦╠═╬ΣΤΥΦΧΨΩαβγ┘┌█▄δε▀ζηθικλμνξοπρσςτ΄\u00ad±υφχ§ψ΅°¨ωϋΰώ■\u00a0")
	case charset.MacCroatian:
		return upperHalf("ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü†°¢£§•¶ß®Š™´¨≠ŽØ∞±≤≥∆µ∂∑∏š∫ªºΩžø" +
			"¿¡¬√ƒ≈Ć«Č…\u00a0ÀÃÕŒœĐ—“”‘’÷◊?©⁄¤‹›Æ»–·‚„‰ÂćÁčÈÍÎÏÌÓÔđÒÚÛÙıˆ˜¯πË˚¸Êæˇ")
	case charset.MacCyrillic:
		return upperHalf("АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ†°¢£§•¶І®©™Ђђ≠Ѓѓ∞±≤≥іµ∂ЈЄєЇїЉљЊњ" +
			"јЅ¬√ƒ≈∆«»…\u00a0ЋћЌќѕ–—“”‘’÷„ЎўЏџ№Ёёяабвгдежзийклмнопрстуфхцчшщъыьэю¤")
	case charset.MacGreek:
		return upperHalf("Ä¹²É³ÖÜ΅àâä΄¨çéèêë£™îï•½‰ôö¦\u00adùûü†ΓΔΘΛΞΠß®©ΣΪ§≠°·Α±≤≥¥ΒΕΖΗΙΚΜΦΫΨΩ" +
			"άΝ¬ΟΡ≈Τ«»…\u00a0ΥΧΆΈœ–―“”‘’÷ΉΊΌΎέήίόΏύαβψδεφγηιξκλμνοπώρστθωςχυζϊϋΐΰ?")
	case charset.MacIceland:
		return upperHalf("ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûüÝ°¢£§•¶ß®©™´¨≠ÆØ∞±≤≥¥µ∂∑∏π∫ªºΩæø" +
			"¿¡¬√ƒ≈∆«»…\u00a0ÀÃÕŒœ–—“”‘’÷◊ÿŸ⁄¤ÐðÞþý·‚„‰ÂÊÁËÈÍÎÏÌÓÔ?ÒÚÛÙıˆ˜¯˘˙˚¸˝˛ˇ")
	case charset.MacRoman:
		return upperHalf("ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü†°¢£§•¶ß®©™´¨≠ÆØ∞±≤≥¥µ∂∑∏π∫ªºΩæø" +
			"¿¡¬√ƒ≈∆«»…\u00a0ÀÃÕŒœ–—“”‘’÷◊ÿŸ⁄¤‹›ﬁﬂ‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ?ÒÚÛÙıˆ˜¯˘˙˚¸˝˛ˇ")
	case charset.MacRomania:
		return upperHalf("ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü†°¢£§•¶ß®©™´¨≠ĂŞ∞±≤≥¥µ∂∑∏π∫ªºΩăş" +
			"¿¡¬√ƒ≈∆«»…\u00a0ÀÃÕŒœ–—“”‘’÷◊ÿŸ⁄¤‹›Ţţ‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ?ÒÚÛÙıˆ˜¯˘˙˚¸˝˛ˇ")
	case charset.MacTurkish:
		return upperHalf("ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü†°¢£§•¶ß®©™´¨≠ÆØ∞±≤≥¥µ∂∑∏π∫ªºΩæø" +
			"¿¡¬√ƒ≈∆«»…\u00a0ÀÃÕŒœ–—“”‘’÷◊ÿŸĞğİıŞş‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ?ÒÚÛÙ?ˆ˜¯˘˙˚¸˝˛ˇ")
	case charset.MacUkraine:
		return upperHalf("АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ†°Ґ£§•¶І®©™Ђђ≠Ѓѓ∞±≤≥іµґЈЄєЇїЉљЊњ" +
			"јЅ¬√ƒ≈∆«»…\u00a0ЋћЌќѕ–—“”‘’÷„ЎўЏџ№Ёёяабвгдежзийклмнопрстуфхцчшщъыьэю¤")
	}
	return nil
}

// byteMap uses a character map of x/text.
type byteMap struct {
	*charmap.Charmap
	controls bool // bytes 0x80 to 0x9F are the C1 control characters
}

func (t byteMap) decode(char []byte) (rune, bool) {
	if t.controls && char[0] < 0xa0 {
		return rune(char[0]), true
	}
	r := t.DecodeByte(char[0])
	return r, r != utf8.RuneError
}

func (t byteMap) encode(dst []byte, r rune) ([]byte, bool) {
	if t.controls && r < 0xa0 {
		return append(dst, byte(r)), true
	}
	if b, ok := t.EncodeRune(r); ok {
		return append(dst, b), true
	}
	return dst, false
}

// upperHalf lists the characters from byte 0x80 on, with ? for a gap. The
// lower half is ASCII.
type upperHalf string

func (u upperHalf) decode(char []byte) (rune, bool) {
	b := byte(0x80)
	for _, r := range u {
		if b == char[0] {
			return r, r != '?'
		}
		b++
	}
	return rune(char[0]), char[0] < 0x80
}

func (u upperHalf) encode(dst []byte, r rune) ([]byte, bool) {
	if r < 0x80 {
		return append(dst, byte(r)), true
	}
	if i := strings.IndexRune(string(u), r); i >= 0 {
		return append(dst, byte(0x80+utf8.RuneCountInString(string(u[:i])))), true
	}
	return dst, false
}

// convertEBCDIC converts between IBM037 and ISO-8859-1, which have the same characters.
func convertEBCDIC(s *stage, dst, src []byte) ([]byte, int, Result) {
	if s.From == charset.IBM037 {
		return append(dst, byte(charmap.CodePage037.DecodeByte(src[0]))), 1, Finished
	}
	b, _ := charmap.CodePage037.EncodeRune(rune(src[0]))
	return append(dst, b), 1, Finished
}
