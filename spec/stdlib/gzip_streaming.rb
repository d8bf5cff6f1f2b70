require "stringio"
require "zlib"
def attempt = p((yield rescue $!))
def reader(bytes, **) = Zlib::GzipReader.new(StringIO.new(bytes), **)
whole = Zlib.gzip((1..5000).map { "line #{it}\n" }.join)

# Only what is asked for is read and expanded.
reader(whole).then { p it.gets, $_, it.to_io.pos }
stream = Zlib::Inflate.new
p stream.inflate(Zlib.deflate("\0" * 300_000)) { break stream.total_out < 50_000 }

count = 0
attempt { reader(whole[0, whole.size / 2]).each_line { count += 1 } }
p count > 1000
attempt { reader(whole[0..-3]).then { [it.read.size, it.close] } }
attempt { reader(whole.dup.tap { it.setbyte(-5, 0) }).each_line {} }
attempt { reader("plain text here") }

pipe, far = IO.pipe
writer = Zlib::GzipWriter.new(far)
writer.puts "first"
writer.flush
live = Zlib::GzipReader.new(pipe)
p live.gets
writer.sync = true
writer << "second"
p live.readpartial(99)
writer.close
p live.read, live.eof?

members = %w[one two].map { Zlib.gzip(it) }.join
p reader(members).then { [it.read, it.unused.size] }, Zlib::GzipReader.zcat(StringIO.new(members))
p reader(Zlib.gzip("\n\na\r\nb\n\n\nété--x")).then { [it.gets(""), it.gets(1), it.getc, it.gets("--"), it.lineno, it.pos] }
p reader(Zlib.gzip("\xe9\n\xe9"), external_encoding: "ISO-8859-1", internal_encoding: "UTF-8").then { [it.getc, it.gets, it.read] }
