def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

["hello", "héllö", "h\xE9llo", "héllö".encode("UTF-16LE")].each do |s|
  show { [0, 1, -1, 4, 5, -5, -6].map { |i| s[i] } }
  show { [[1, 2], [5, 1], [6, 0], [-2, 9], [1, -1], [-6, 2]].map { |i, n| s[i, n] } }
  show { [1..2, 1...-1, 5.., 6.., ..-3, -9..2, 3..1].map { |r| s[r] } }
  show { [s.byteslice(1, 2), s.byteslice(-1), s.byteslice(9..), s.getbyte(-1), s.chr, s.reverse] }
end
show { ["hello"[/l+(.)/, 1], "hello"[/(?<v>[aeiou])/, :v], "hello"[/(x)?h/, 1], "hello"["ell"], "hello"[/h/, -1]] }
show { "hello"[/h/, "name"] }
show { "hello"[nil] }
show { "hello"[2**64] }

s = +"héllö world"
s[0] = "H"
s[1..4] = "i"
s[/w(or)/, 1] = "ØR"
s["ld"] = "LD!"
show { [s, s.insert(-2, "?").dup, s.slice!(0, 3), s.slice!(/[?!]+/), s.prepend("<", "<").dup, s.concat(s, 33)] }
show { s[99] = "x" }
show { s[99..] = "x" }
show { s[0, -1] = "x" }
show { s["none"] = "x" }
show { s[/(x)?</, 1] = "x" }
show { s[/</, 2] = "x" }
show { s[0] = "\xFF".b }
show { "frozen".freeze.insert(0, "x") }
show { (+"héllo").bytesplice(1, 2, "EEE", 0, 1) }
show { (+"héllo").bytesplice(2..3, "x") }

# A copy shares bytes with its original only until one changes.
original = "x" * 100
copy, part = original.dup, original[10..]
original.setbyte(50, 65)
original.chop! << "yz"
part.clear << "new"
show { [original.count("x"), copy.count("x"), part, original[-3..]] }
