def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

%w[C c s> S< l> L q> Q< n N v V j w U].each do |directive|
  show { packed = [1, 200, 70_000].pack("#{directive}*"); [packed, packed.encoding, packed.unpack("#{directive}4")] }
end
%w[e E g G].each { |directive| show { [1.5, -1e40].pack("#{directive}2").then { [_1, _1.unpack("#{directive}*")] } } }
%w[a5 A5 Z5 Z* a B* b3 B12 H* h3 H9 m m0 m3 M u].each do |directive|
  show { packed = ["1a0 é"].pack(directive); [packed, packed.encoding, packed.unpack(directive)] }
end
show { [[-1, 2**64 + 5].pack("s>Q>"), [2**70].pack("w").unpack("w"), [1, 2].pack("C x2 # gap\n C X @6")] }
show { ["abcdef".unpack("x a2 X a @0 a*"), "abc".unpack1("C", offset: 2), "".unpack1("N"), [65].pack("C", buffer: +"é")] }
show { ["YQ=\n=YQ".unpack("m"), "a=3D=\nb=zz".unpack("M"), ["text"].pack("p").dup.unpack("p")] }
show { "ab".unpack("CC") { print _1 } }
show { [].pack("C") }
show { [1].pack("y") }
show { [1].pack("C_") }
show { ["a"].pack("C") }
show { ["a"].pack("d") }
show { [-1].pack("U") }
show { "a".unpack("x2") }
show { "a".unpack("C", offset: 2) }
show { "YQ".unpack("m0") }
show { "\xC0\x80".unpack("U") }
