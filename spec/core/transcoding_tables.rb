# A checksum of all that each table of several bytes a character converts, in both directions.
require "zlib"
characters = [*0x80...0xd800, *0xe000..0xffff, *0x1f000..0x1f6ff].pack("U*") + (0x20000..0x2a6ff).to_a.pack("U*")
pairs = (0x81..0xfe).flat_map { |lead| (0x40..0xfe).map { lead << 24 | it << 16 | 0x0a0a } }.pack("N*")
triples = (0xa1..0xfe).flat_map { |row| (0xa1..0xfe).map { 0x8f00000a | row << 16 | it << 8 } }.pack("N*")
%w[Big5 Big5-HKSCS Big5-UAO CP950 CP951 CP949 EUC-KR GBK GB2312 GB12345 GB18030 EUC-JP eucJP-ms CP51932 EUC-JIS-2004 Shift_JIS
   Windows-31J SJIS-DoCoMo SJIS-KDDI SJIS-SoftBank Windows-1255].each do |name|
  codes = name.match?(/euc-?j/i) ? pairs + triples : pairs
  read = codes.encode("UTF-8", name, invalid: :replace, undef: :replace, replace: "")
  puts "#{name} #{Zlib.crc32(read)} #{Zlib.crc32(characters.encode(name, undef: :replace, replace: "?"))}"
end
%w[UTF8-MAC CP50220 CP50221 ISO-2022-JP ISO-2022-JP-KDDI].each do |name|
  written = characters.encode(name, undef: :replace, replace: "?")
  puts "#{name} #{Zlib.crc32(written)} #{Zlib.crc32(written.encode("UTF-8", undef: :replace))}"
end
emoji = [*0xe000..0xf0ff].pack("U*")
%w[UTF8-DoCoMo UTF8-KDDI UTF8-SoftBank UTF-8].permutation(2) do |from, to|
  puts "#{from} #{to} #{Zlib.crc32(emoji.encode(to, from, undef: :replace, replace: "?"))}"
end
p "ｶﾞﾊﾟｳﾞｱaｶ".encode("CP50220").b, "\x0e1\x0fa".encode("UTF-8", "CP50221")
p ["a\u0341", "\u00f3\u031b", "o\u031b\u0301", "\u1112\u1161\u11ab"].map { it.encode("UTF-8", "UTF8-MAC").codepoints }
p(("\e".encode("ISO-2022-JP") rescue $!.class))
