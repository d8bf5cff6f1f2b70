def show(text) = text.codepoints.map { it.to_s(16) }.join("+")
letters = "\u019b\u0264\u1c89\u1c8a\ua7cb\ua7cc\ua7cd\ua7d2\ua7d5\ua7da\ua7dc\u{10d50}\u{10d85}\u{16ea0}\u{16ed3}"
puts [letters.upcase, letters.downcase, letters.swapcase, letters.downcase(:fold), letters.chars.map(&:capitalize).join].map { show(it) }
["\u{105c9}\u{11383}\u{113c5}\u{16126}\u{16d6a}", "\u{105d2}\u0323\u0307\u{1611e}\u{1611e}\u{1611f}", "\ua7f1\u0323\u{1ccd6}\u{1ccf9}",
 "a\u0897\u0323\u1aeb\u0301\u1112\u1161\u11ab", "e#{"\u0301\u0323" * 20}"].each do |text|
  puts %i[nfc nfd nfkc nfkd].map { show(text.unicode_normalize(it)) }
end
