def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

["d", "x", "X", "o", "b"].product(["", "#", "+", " ", "08", "-8", "#08", ".5", "#10.5", ".0", "#.0", "+#08"]) do |type, flags|
  show { [0, 42, -42, -256, 2**64, -2**64].map { |n| format("%#{flags}#{type}", n) } }
end
["f", "e", "G", "g", "a"].product(["", "#", "+012.2", "-12.0", "#.0", " .10"]) do |type, flags|
  show { [0.0, -0.0, 1.5, -1234.5678, 1e-5, 1e20, 100000, -1 / 0.0, 0 / 0.0].map { |x| format("%#{flags}#{type}", x) } }
end
show { format("%.3f %.20f %08.1f %.0f", 10**25, 1r / 3, -5r / 4, 5r / 2) }
show { format("%.2f %.2f %.2f %.1e %g", 2.675, 2.665, 5.015, 0.35, 99999.95) }
show { format("%d %d %d %f", 2.9, -2.9, "0x1f", "1.5") }
show { format("%5s|%-5s|%.2s|%p|%c%c%3c|%%", "é", :b, "éèà", "q", 233, "xyz", 65) }
show { format("%2$s %1$*3$d %2$.*3$s", 1, "abcdef", 3) + format("%*d|", -4, 1) }
show { format("%<a>05.1f %{b} %-4{b}|", a: 1, b: nil) }
show { "%s".encode("US-ASCII").%("é").encoding }
["%", "% ", "%y", "%d %d", "%1$d %d", "%d %1$d", "%<a>d", "%5-d", "%.1.1f", "%1", "%-%", "%\n", "%99999999999d", "%<a"].each do |template|
  show { format(template, 1) }
end
show { format("%<b>d", a: 1) }
show { format("%d", nil) }
show { format("%d", "1x") }
show { format("%c", -1) }
show { format("%c", 0x110000) }
show { [String(nil), String(:a), String(1.5)] }
show { String(BasicObject.new) }
