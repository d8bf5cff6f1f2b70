# What cannot be dumped, and data that is broken or hostile, get an exception.
def try
  p yield
rescue StandardError, SystemStackError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h{16}/, "0x")}"
end

[proc {}, $stdout, /a/.match("a"), Hash.new {}, Class.new, Class.new.new, Object.new.tap { def it.a = 1 }, Object.singleton_class].each do |value|
  try { Marshal.dump(value) }
end
try { Marshal.dump([[1]], 2) }
try { Marshal.dump(1, :port) }

[
  "", "i", "x", "@\x06", ";\x00", "[\xfa", "\"\x04\xff\xff\xff\x3f", "l+\x04\xff\xff\xff\x0f", "c\x09Nope", "c\x0bKernel", "m\x0bString",
  "o:\x0bString\x00", "S:\x0bObject\x00", "C:\x0aArray\"\x00", "U:\x0bObject0", "u:\x0bObject\x00", "U:\x0dRational[\x07i\x06i\x00",
  "[\x06" * 1_000_000
].each { |body| try { Marshal.load("\x04\x08".b + body.b) } }
try { Marshal.load("\x04\x090") }

# Cut short or altered anywhere, it either loads or raises.
Pair = Struct.new(:a, :b)
data = Marshal.dump([Pair.new("é", :b), {1 => 2.5}, 2**70, /x/, 1..2, 1r, Set[1], RuntimeError.new("m")])
p (0...data.size).count { Marshal.load(data[0, it]) && false rescue ArgumentError === $! } == data.size
