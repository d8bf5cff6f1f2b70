require_relative "scratch"

in_scratch do
  File.write("lines", "one\r\ntwo\n\n\n\nthré\nlast")
  [[], [nil], [""], ["\n\n"], [4], ["o", 2]].each do |args|
    p File.readlines("lines", *args), File.readlines("lines", *args, chomp: true)
  end
  File.open("lines") do |f|
    p f.gets, f.lineno, $., $_, f.pos, f.getc, f.getbyte, f.read(2), f.eof?
    f.ungetc("é")
    f.ungetbyte(0x141)
    p f.readchar, f.readchar, f.each_line.to_a, f.read, f.read(1), f.read(0), f.gets
    show { f.readline }
    f.rewind
    p f.lineno, f.pread(3, 5), f.read(4, +"old"), f.sysread(3), f.seek(-4, :END), f.each_codepoint.to_a
    f.rewind
    f.getc
    show { f.sysread(1) }
    show { f.write("x") }
    show { f.read(-1) }
  end
  p File.read("lines", 3, 5), File.binread("lines").encoding

  # A line, and a separator, that cross the edge of the buffer.
  File.write("long", "#{"a" * 8191}<>#{"b" * 200_000}<>c")
  p File.foreach("long", "<>").map(&:size)

  File.open("both", "w+") do |f|
    f << "abc" << 12
    f.printf("%03d\n", 7)
    f.puts [1, [nil, [:b]]], "c\n"
    f.rewind
    f.read(2)
    f.write("X")
    p f.size, f.pos
  end
  p File.read("both"), File.write("both", "Y", 1), File.write("both", "end", mode: "a"), File.read("both")
  p IO.copy_stream("both", "copy", 4, 1), File.read("copy")

  show { File.read("missing") }
  show { File.read(".") }
  show { File.open("both", "wx") }
  show { File.open("both", "z") }
  show { File.read("a\0b") }
  show { File.open("both", &:itself).then { p _1, _1.closed?; _1.read } }

  ARGV.replace(%w[copy lines])
  p gets, ARGF.filename, ARGF.lineno, ARGF.read(5), ARGF.filename, ARGF.readlines.size, $., gets
end
