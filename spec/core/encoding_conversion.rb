def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

show { [Encoding::BINARY, Encoding::UTF_16, Encoding.find("sjis"), Encoding::UTF_8.names, Encoding.aliases["CP1252"], Encoding.list.size] }
show { Encoding.find("nope") }
show { [["a", "é".b], ["é", "é".b], ["", "a".encode("UTF-16BE")], [:a, /é/], [/é/, "a".encode("EUC-JP")], [Encoding::UTF_8, Encoding::US_ASCII], [1, "a"]].map { Encoding.compatible?(*_1) } }
%w[UTF-16BE UTF-32LE UTF-16 Shift_JIS EUC-JP ISO-2022-JP GBK Big5].each { |name| show { s = "a日本".encode(name); [s.b, s.encode("UTF-8")] } }
%w[ISO-8859-5 KOI8-R Windows-1251].each { |name| show { "Мир".encode(name).bytes } }
show { "é".encode("US-ASCII") }
show { "€".encode("Windows-1252").encode("ISO-8859-1") }
show { "\xE3\x81".encode("UTF-16LE") }
show { "\xE3a".encode("UTF-16LE") }
show { "\xFF".b.encode("UTF-8") }
show { "é".encode("nope") }
show { "é\xFF".encode("US-ASCII", invalid: :replace, undef: :replace, replace: "*") }
show { ["é<\"".encode("US-ASCII", xml: :attr), "a\n".encode(newline: :crlf), "é".encode("US-ASCII", fallback: { "é" => "e" })] }
show { ["a\xE3\x81b\xFF\xFF".scrub, "a\xF0\x9F".scrub("?"), "\xE3\x81a".scrub { _1.unpack1("H*") }, "\xFF".encode("UTF-8", invalid: :replace)] }
show { %i[nfc nfd nfkc nfkd].map { "e\u0301ﬁÅ".unicode_normalize(_1).codepoints } << "e\u0301".unicode_normalized? }
show { "\xE9".b.unicode_normalize }

converter = Encoding::Converter.new("EUC-JP", "ISO-8859-1")
source, target = +"a\xA4d\xA4\xA2z", +""
3.times { show { [converter.primitive_convert(source, target), converter.primitive_errinfo, converter.last_error, target] } }
show { [converter, converter.convpath, converter.replacement, Encoding::Converter.search_convpath("UTF-8", "UTF-16BE", crlf_newline: true)] }
converter = Encoding::Converter.new("UTF-8", "ISO-2022-JP")
show { [converter.convert("\xE3\x81").b, converter.convert("\x82").b, converter.finish.b] }
