require_relative "scratch"

in_scratch do
  File.binwrite("latin", "caf\xE9\r\nb\xFC\n")
  p File.read("latin", encoding: "iso-8859-1:utf-8"), File.read("latin", mode: "rt:iso-8859-1:utf-8")
  File.open("latin", "r:iso-8859-1:utf-8") do |f|
    p f.external_encoding, f.internal_encoding, f.gets, f.pos, f.getc, f.getbyte
  end
  show { File.read("latin", encoding: "utf-8:utf-16le") }
  p File.read("latin", encoding: "utf-8:iso-8859-1", invalid: :replace, replace: "?").b

  {"utf-8" => "\uFEFFhé\n", "utf-16le" => "\uFEFFhé\nb", "utf-32be" => "\uFEFFhé"}.each do |name, text|
    File.write("marked", text, mode: "wb:#{name}")
    File.open("marked", "rb:bom|utf-8") { p _1.external_encoding, _1.readlines.map { |line| line.encode("utf-8") } }
  end
  show { File.open("marked", "r:utf-16le") }

  File.open("out", "w:utf-16") { _1.print "a", "b" }
  p File.binread("out")
  File.open("out", "w:iso-2022-jp") { _1.print "あ", "い" }
  p File.binread("out")
  File.write("out", "a\nb\n", newline: :crlf)
  p File.binread("out")
  show { File.write("out", "あ", encoding: "iso-8859-1") }
  show { File.open("out", "rb", binmode: true) }
  show { File.open("out", "r:utf-8", encoding: "utf-8") }
end
