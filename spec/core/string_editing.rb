def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

show { ["a\r\n".chomp, "a\n\r".chomp, "a\r\n\n".chomp(""), "abc".chomp("bc"), "a\r\n".chop, "é".chop, "".chop] }
show { ["\0 a \0".strip, "\t é\n".lstrip, " é\n".rstrip, "--a-+".strip("+-"), (+"a").strip!] }
show { ["abc".delete_prefix("ab"), "é".delete_suffix("\xA9"), (+"abc").delete_suffix!("x")] }
show { "a\xFF ".rstrip }
show { ["é".center(6, "añ"), "ab".ljust(5, "12"), "ab".rjust(1), "ab" * 3] }
show { "a".center(3, "") }
show { "ab" * -1 }
show { "ab" * 2**62 }
show { ["straße".upcase, "ÀÉ".downcase, "ǆa".capitalize, "aÉ".swapcase, "éa".upcase(:ascii), "I".downcase(:turkic), "ß".downcase(:fold)] }
show { "a".upcase(:fold) }
show { "a".upcase(:ascii, :turkic) }
show { "a".upcase(:turkic, :ascii) }
show { "a".upcase(:other) }
show { "\xFF".upcase }
show { ["hello".tr("el", "ip"), "hello".tr("^l", "*"), "héllo".tr("a-é", "X"), "hello".tr_s("l", "é"), "a-b".tr("a\\-", "12")] }
show { ["hello".delete("l-o", "^o"), "aaébbéé".squeeze, "aabb".squeeze("a"), "héé".count("é"), (+"a").tr!("x", "y")] }
show { "a".tr("z-a", "x") }
show { %w[az zz a9 Zz 1.9 -9 é].map(&:succ) + ["".succ, "\xFF".b.succ] }
show { ["a8".upto("b1").to_a, "9".upto("11", true).to_a, "08".upto("11").to_a, "z".upto("a").to_a] }
show { [(+"") << 233, "".b << 233, (String.new(encoding: "US-ASCII") << 200).encoding, (+"").append_as_bytes(255, "é")] }
show { (+"") << 0xD800 }
show { (+"") << 0x110000 }
show { (+"") << -1 }
show { "".b << 256 }
show { "é" + "é".b }
show { ["12ab".to_i, "0x1f".hex, "0b11".oct, "z".to_i(36), "1_0.5e1x".to_f, "abc".sum, "é".ord, "secret".crypt("ab")] }
show { "1".to_i(37) }
show { ["é\n\#{\xFF".inspect, "é\u{1F600}\e".dump, '"\u00e9\n\u{41 42}"'.undump, "a".encode("UTF-16LE").dump.undump] }
show { '"\xE9\u00e9"'.undump }
show { "plain".undump }
