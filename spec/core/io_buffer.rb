require_relative "scratch"
Warning[:experimental] = false

buffer = IO::Buffer.new(8)
p buffer.set_value(:u16, 0, 258), buffer.set_values(%i[S8 U8 F32], 2, [-1, 7, 1.5])
p buffer.get_values(%i[U16 S8 U8 F32], 0), buffer.each(:s16).to_a, buffer.get_string, IO::Buffer.size_of(%i[u128 f32])
puts buffer.hexdump(0, 8, 4)
p (buffer ^ IO::Buffer.for("\x0F")).get_string, (~buffer).values(:U8, 1, 2)
show { buffer.get_value(:U64, 1) }
show { buffer.locked { buffer.free } }
show { IO::Buffer.for("text").set_string("x") }

slice = buffer.slice(2, 2)
slice.set_string("hi")
p buffer.get_string(2, 2), slice.valid?
buffer.free
show { slice.get_string }
p IO::Buffer.string(3) { _1.clear(65) }

in_scratch do
  File.write("mapped", "hello")
  File.open("mapped", "r+") { IO::Buffer.map(_1).tap { |map| map.set_string("J") }.free }
  p File.read("mapped")
end
