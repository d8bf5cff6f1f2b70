def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

s = "añb añb"
show { [s.index("b"), s.index("b", 3), s.index("", 7), s.index("", 8), s.index(/ñ/, -3), s.index("b", -9)] }
show { [s.rindex("a"), s.rindex("a", 3), s.rindex(/ñ./), s.rindex("", 99), s.rindex("a", -8)] }
show { [s.byteindex("b"), s.byterindex(/b/), s.byteindex("a", 1)] }
show { s.byteindex("b", 2) }
show { [s.include?("\xB1"), s.start_with?("a\xC3"), s.end_with?("\xB1b"), s.start_with?("x", /a(.)/), $1] }
show { [s.partition(" "), s.partition(/x/), s.rpartition("ñ"), s.rpartition(/b/), s.rpartition("x")] }
show { s.partition(1) }
show { s.index("\xFF".b) }
show { s =~ "a" }

# The second byte of this character is a backslash.
sjis = "表\\".encode("Shift_JIS")
show { [sjis.index("\\"), sjis.count("\\"), sjis.chop.bytes, sjis.split("\\").map(&:bytes)] }

show { ["a" <=> "b", "é" <=> "é".b, "a" <=> 1, "a" == "a".b, "é".eql?("é".b), "".encode("UTF-16BE") == ""] }
show { ["aBc".casecmp("ABD"), "äb".casecmp("ÄB"), "äß".casecmp?("ÄSS"), "a".casecmp(1), "é".casecmp?("é".b)] }
