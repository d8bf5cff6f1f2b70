# What is known of a String after setbyte is what a fresh look would find.
hot = +"abcd"
p Array.new(5000) { hot.setbyte(1, it % 1000 == 999 ? 0xc3 : 0x41); hot.setbyte(2, 66); hot.ascii_only? }.tally
p Array.new(5000) { hot.setbyte(1, 200); high = hot.ascii_only?; hot.setbyte(1, 256 + 65); [high, hot.ascii_only?] }.tally

random = Random.new(1)
%w[BINARY US-ASCII UTF-8 Shift_JIS ISO-8859-1 UTF-16LE].each do |name|
  wrong = 400.times.count do
    s = ["abcd", "aé", "\x82\x41ab", "\xffabc"].sample(random:).dup.force_encoding(name)
    3.times.any? do
      s.valid_encoding?
      s.setbyte(random.rand(s.bytesize), [0x20, 0x41, 0x82, 0xa9, 0xc3, 0xff].sample(random:))
      fresh = s.bytes.pack("C*").force_encoding(name)
      [s.valid_encoding?, s.ascii_only?, s.size] != [fresh.valid_encoding?, fresh.ascii_only?, fresh.size]
    end
  end
  p [name, wrong]
end
