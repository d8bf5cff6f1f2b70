require "zlib"
require "stringio"
random = Random.new(7)
words = Array.new(400) { random.bytes(random.rand(1..4)).unpack1("H*") }
skewed = (0..20).map { |i| (65 + i).chr * (1.6**i).to_i }.join.chars.shuffle(random:).join
texts = ["", "a", "abc" * 100, Array.new(30_000) { words.sample(random:) }.join(" "), random.bytes(40_000), skewed]
texts.product([1, 4, 6, 9]) do |text, level|
  packed = Zlib.deflate(text, level)
  p [text.bytesize, level, packed.bytesize, Zlib.crc32(packed), Zlib.inflate(packed) == text.b]
end
stream = Zlib::Deflate.new
reader = Zlib::Inflate.new
%w[one two].each { |part| p reader.inflate(p(stream.deflate(part, Zlib::SYNC_FLUSH))) }
p reader.inflate(stream.finish), reader.finished?
writer = Zlib::GzipWriter.new(StringIO.new("".b))
writer.mtime = 1
writer.orig_name = "a.txt"
writer.puts "é", 2
p bytes = writer.finish.string
Zlib::GzipReader.wrap(StringIO.new(bytes)) { |file| p file.orig_name, file.mtime.to_i, file.readlines }
p Zlib.gunzip(Zlib.gzip("text")), Zlib.adler32("text")
[-> { Zlib.inflate("nonsense") }, -> { Zlib.inflate(Zlib.deflate("text")[..-3]) }, -> { Zlib.gunzip("nonsense here") }].each do |attempt|
  attempt.call
rescue Zlib::Error => e
  p e.class, e.message
end
