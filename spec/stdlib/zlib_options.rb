# Every option gives the bytes that zlib gives, and they expand again however they are cut.
require "zlib"
random = Random.new(1)
words = Array.new(300) { random.bytes(random.rand(1..4)).unpack1("H*") }
text = (Array.new(1500) { words.sample(random:) }.join(" ") + ("\0" * 700) + random.bytes(200)).b
def attempt = (yield rescue $!.message)

def check(text, bytes, bits)
  stream = Zlib::Inflate.new(bits)
  pieces = (0..bytes.size).step(701).map { stream.inflate(bytes[it, 701]) }
  pieces.join == text && stream.finished? ? Zlib.crc32(bytes) : :wrong
end

(0..4).each do |strategy|
  p([[1, 15, 8], [3, 12, 9], [4, 9, 1], [6, -15, 4], [9, 26, 8]].map do |level, bits, memory|
    check(text, Zlib::Deflate.new(level, bits, memory, strategy).deflate(text, Zlib::FINISH), bits)
  end)
end
p([1, 2, 3, 5].map do |flush|
  stream = Zlib::Deflate.new
  check(text, stream.deflate(text[0, 999], flush) + stream.deflate(text[999..], Zlib::FINISH), 15)
end)
stream = Zlib::Deflate.new << text[0, 3000]
stream.params(9, Zlib::FILTERED)
p check(text, stream.deflate(text[3000..], Zlib::FINISH), 15), stream.data_type
p [[6, 7], [6, -8], [6, 15, 0], [6, 15, 8, 5], [10]].map { |options| attempt { Zlib::Deflate.new(*options) } }

raw = Zlib::Deflate.new(6, -15).tap { it.set_dictionary(text) }.deflate(text[-900, 300], Zlib::FINISH)
p raw.size, Zlib::Inflate.new(-15).tap { it.set_dictionary(text) }.inflate(raw) == text[-900, 300]

# Each fault has zlib's message, also when the input comes byte by byte.
packed = Zlib.deflate(text[0, 400])
outcomes = Array.new(150) do
  damaged = packed.dup.tap { it.setbyte(random.rand(60), random.rand(256)) }
  stream = Zlib::Inflate.new
  attempt { damaged.each_char { stream << it }.then { stream.finish.size } }
end
p outcomes.tally.sort_by(&:to_s)

stream = Zlib::Deflate.new
packed = stream.deflate("lost", Zlib::FULL_FLUSH) + stream.deflate("found", Zlib::FINISH)
p Zlib::Inflate.new.then { [it.sync(packed[3..]), it.inflate("")] }
p Zlib.crc32_combine(Zlib.crc32("ab"), Zlib.crc32(text), text.size) == Zlib.crc32("ab#{text}")
p Zlib.adler32_combine(Zlib.adler32("ab"), Zlib.adler32(text), text.size) == Zlib.adler32("ab#{text}")
