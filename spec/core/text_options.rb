["YWJj\n===x YQ==\nzz", "YQ==YQ==", "YWI=", "YWJjZ", "YQ\n=\n=", "YWJj!!"].each { p it.unpack("ma*") }
["a=ZZb", "a=4", "a=", "a=\r", "a=4Z", "a=41b"].each { p it.unpack("Ma*") }
p(("a".lines(chmop: true) rescue $!), ("a".each_line(chmop: true) {} rescue $!))

converter = Encoding::Converter.new("UTF-8", "EUC-JP")
source, written = +"aあc", +""
5.times { p [converter.primitive_convert(source, written, nil, nil, after_output: true), source.bytesize, written.bytesize] }
