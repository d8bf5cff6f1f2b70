package charset

// The encodings, in the order of Encoding.list.
const (
	Binary Encoding = iota
	UTF8
	USASCII
	UTF16BE
	UTF16LE
	UTF32BE
	UTF32LE
	UTF16
	UTF32
	UTF8MAC
	EUCJP
	Windows31J
	Big5
	Big5HKSCS
	Big5UAO
	CESU8
	CP949
	EmacsMule
	EUCKR
	EUCTW
	GB18030
	GBK
	ISO8859_1
	ISO8859_2
	ISO8859_3
	ISO8859_4
	ISO8859_5
	ISO8859_6
	ISO8859_7
	ISO8859_8
	ISO8859_9
	ISO8859_10
	ISO8859_11
	ISO8859_13
	ISO8859_14
	ISO8859_15
	ISO8859_16
	KOI8R
	KOI8U
	ShiftJIS
	Windows1250
	Windows1251
	Windows1252
	Windows1253
	Windows1254
	Windows1257
	IBM437
	IBM720
	IBM737
	IBM775
	CP850
	IBM852
	CP852
	IBM855
	CP855
	IBM857
	IBM860
	IBM861
	IBM862
	IBM863
	IBM864
	IBM865
	IBM866
	IBM869
	Windows1258
	GB1988
	MacCentEuro
	MacCroatian
	MacCyrillic
	MacGreek
	MacIceland
	MacRoman
	MacRomania
	MacThai
	MacTurkish
	MacUkraine
	CP950
	CP951
	IBM037
	StatelessISO2022JP
	EucJPms
	CP51932
	EUCJIS2004
	GB2312
	GB12345
	ISO2022JP
	ISO2022JP2
	CP50220
	CP50221
	Windows1256
	Windows1255
	TIS620
	Windows874
	MacJapanese
	UTF7
	UTF8DoCoMo
	SJISDoCoMo
	UTF8KDDI
	SJISKDDI
	ISO2022JPKDDI
	StatelessISO2022JPKDDI
	UTF8SoftBank
	SJISSoftBank

	// Count is the number of encodings.
	Count = iota
)

// info describes one encoding.
type info struct {
	name    string
	aliases string // separated by spaces
	form    form
	dummy   bool
}

var table = [Count]info{
	Binary:                 {"ASCII-8BIT", "BINARY", formByte, false},
	UTF8:                   {"UTF-8", "CP65001", formUTF8, false},
	USASCII:                {"US-ASCII", "ASCII ANSI_X3.4-1968 646", formASCII, false},
	UTF16BE:                {"UTF-16BE", "UCS-2BE", formUTF16BE, false},
	UTF16LE:                {"UTF-16LE", "", formUTF16LE, false},
	UTF32BE:                {"UTF-32BE", "UCS-4BE", formUTF32BE, false},
	UTF32LE:                {"UTF-32LE", "UCS-4LE", formUTF32LE, false},
	UTF16:                  {"UTF-16", "", formByte, true},
	UTF32:                  {"UTF-32", "", formByte, true},
	UTF8MAC:                {"UTF8-MAC", "UTF-8-MAC UTF-8-HFS", formUTF8, false},
	EUCJP:                  {"EUC-JP", "eucJP", formEUCJP, false},
	Windows31J:             {"Windows-31J", "CP932 csWindows31J SJIS PCK", formShiftJIS, false},
	Big5:                   {"Big5", "", formBig5, false},
	Big5HKSCS:              {"Big5-HKSCS", "Big5-HKSCS:2008", formBig5, false},
	Big5UAO:                {"Big5-UAO", "", formBig5, false},
	CESU8:                  {"CESU-8", "", formCESU8, false},
	CP949:                  {"CP949", "", formCP949, false},
	EmacsMule:              {"Emacs-Mule", "", formEmacsMule, false},
	EUCKR:                  {"EUC-KR", "eucKR", formEUC, false},
	EUCTW:                  {"EUC-TW", "eucTW", formEUCTW, false},
	GB18030:                {"GB18030", "", formGB18030, false},
	GBK:                    {"GBK", "CP936", formGBK, false},
	ISO8859_1:              {"ISO-8859-1", "ISO8859-1", formByte, false},
	ISO8859_2:              {"ISO-8859-2", "ISO8859-2", formByte, false},
	ISO8859_3:              {"ISO-8859-3", "ISO8859-3", formByte, false},
	ISO8859_4:              {"ISO-8859-4", "ISO8859-4", formByte, false},
	ISO8859_5:              {"ISO-8859-5", "ISO8859-5", formByte, false},
	ISO8859_6:              {"ISO-8859-6", "ISO8859-6", formByte, false},
	ISO8859_7:              {"ISO-8859-7", "ISO8859-7", formByte, false},
	ISO8859_8:              {"ISO-8859-8", "ISO8859-8", formByte, false},
	ISO8859_9:              {"ISO-8859-9", "ISO8859-9", formByte, false},
	ISO8859_10:             {"ISO-8859-10", "ISO8859-10", formByte, false},
	ISO8859_11:             {"ISO-8859-11", "ISO8859-11", formByte, false},
	ISO8859_13:             {"ISO-8859-13", "ISO8859-13", formByte, false},
	ISO8859_14:             {"ISO-8859-14", "ISO8859-14", formByte, false},
	ISO8859_15:             {"ISO-8859-15", "ISO8859-15", formByte, false},
	ISO8859_16:             {"ISO-8859-16", "ISO8859-16", formByte, false},
	KOI8R:                  {"KOI8-R", "CP878", formByte, false},
	KOI8U:                  {"KOI8-U", "", formByte, false},
	ShiftJIS:               {"Shift_JIS", "", formShiftJIS, false},
	Windows1250:            {"Windows-1250", "CP1250", formByte, false},
	Windows1251:            {"Windows-1251", "CP1251", formByte, false},
	Windows1252:            {"Windows-1252", "CP1252", formByte, false},
	Windows1253:            {"Windows-1253", "CP1253", formByte, false},
	Windows1254:            {"Windows-1254", "CP1254", formByte, false},
	Windows1257:            {"Windows-1257", "CP1257", formByte, false},
	IBM437:                 {"IBM437", "CP437", formByte, false},
	IBM720:                 {"IBM720", "CP720", formByte, false},
	IBM737:                 {"IBM737", "CP737", formByte, false},
	IBM775:                 {"IBM775", "CP775", formByte, false},
	CP850:                  {"CP850", "IBM850", formByte, false},
	IBM852:                 {"IBM852", "", formByte, false},
	CP852:                  {"CP852", "", formByte, false},
	IBM855:                 {"IBM855", "", formByte, false},
	CP855:                  {"CP855", "", formByte, false},
	IBM857:                 {"IBM857", "CP857", formByte, false},
	IBM860:                 {"IBM860", "CP860", formByte, false},
	IBM861:                 {"IBM861", "CP861", formByte, false},
	IBM862:                 {"IBM862", "CP862", formByte, false},
	IBM863:                 {"IBM863", "CP863", formByte, false},
	IBM864:                 {"IBM864", "CP864", formByte, false},
	IBM865:                 {"IBM865", "CP865", formByte, false},
	IBM866:                 {"IBM866", "CP866", formByte, false},
	IBM869:                 {"IBM869", "CP869", formByte, false},
	Windows1258:            {"Windows-1258", "CP1258", formByte, false},
	GB1988:                 {"GB1988", "", formByte, false},
	MacCentEuro:            {"macCentEuro", "", formByte, false},
	MacCroatian:            {"macCroatian", "", formByte, false},
	MacCyrillic:            {"macCyrillic", "", formByte, false},
	MacGreek:               {"macGreek", "", formByte, false},
	MacIceland:             {"macIceland", "", formByte, false},
	MacRoman:               {"macRoman", "", formByte, false},
	MacRomania:             {"macRomania", "", formByte, false},
	MacThai:                {"macThai", "", formByte, false},
	MacTurkish:             {"macTurkish", "", formByte, false},
	MacUkraine:             {"macUkraine", "", formByte, false},
	CP950:                  {"CP950", "", formBig5, false},
	CP951:                  {"CP951", "", formBig5, false},
	IBM037:                 {"IBM037", "ebcdic-cp-us", formByte, true},
	StatelessISO2022JP:     {"stateless-ISO-2022-JP", "", formEmacsMule, false},
	EucJPms:                {"eucJP-ms", "euc-jp-ms", formEUCJP, false},
	CP51932:                {"CP51932", "", formEUCJP, false},
	EUCJIS2004:             {"EUC-JIS-2004", "EUC-JISX0213", formEUCJP, false},
	GB2312:                 {"GB2312", "EUC-CN eucCN", formEUC, false},
	GB12345:                {"GB12345", "", formEUC, false},
	ISO2022JP:              {"ISO-2022-JP", "ISO2022-JP", formByte, true},
	ISO2022JP2:             {"ISO-2022-JP-2", "ISO2022-JP2", formByte, true},
	CP50220:                {"CP50220", "", formByte, true},
	CP50221:                {"CP50221", "", formByte, true},
	Windows1256:            {"Windows-1256", "CP1256", formByte, false},
	Windows1255:            {"Windows-1255", "CP1255", formByte, false},
	TIS620:                 {"TIS-620", "", formByte, false},
	Windows874:             {"Windows-874", "CP874", formByte, false},
	MacJapanese:            {"MacJapanese", "MacJapan", formShiftJIS, false},
	UTF7:                   {"UTF-7", "CP65000", formByte, true},
	UTF8DoCoMo:             {"UTF8-DoCoMo", "", formUTF8, false},
	SJISDoCoMo:             {"SJIS-DoCoMo", "", formShiftJIS, false},
	UTF8KDDI:               {"UTF8-KDDI", "", formUTF8, false},
	SJISKDDI:               {"SJIS-KDDI", "", formShiftJIS, false},
	ISO2022JPKDDI:          {"ISO-2022-JP-KDDI", "", formByte, true},
	StatelessISO2022JPKDDI: {"stateless-ISO-2022-JP-KDDI", "", formEmacsMule, false},
	UTF8SoftBank:           {"UTF8-SoftBank", "", formUTF8, false},
	SJISSoftBank:           {"SJIS-SoftBank", "", formShiftJIS, false},
}
