def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

[" a  b c ", "a,b,,c,,", ",é,ü", ""].each do |s|
  [nil, " ", ",", "", //, /,/, /(,)|( )/, /\s*/, /(?=b)/, /\b/].each do |separator|
    show { [0, -1, 2, 1].map { |limit| s.split(separator, limit) } }
  end
end
show { "a,b".split(",") { |field| print field, ";" } }
show { "a\xFF".split(",") }
show { "a".split(1) }

text = "one\r\ntwo\n\n\nthree\r\n\r\nfour"
["\n", "", "e", "\r\n", nil].each { |separator| show { [text.lines(separator), text.lines(separator, chomp: true)] } }
show { "a\nb".encode("UTF-16LE").lines }
show { [text.each_line(chomp: true).first(2), "añ".each_char.size, "añ".each_byte.size] }
show { ["añ\xFF".chars, "añ".bytes, "añ".codepoints, "e\u0301🇯🇵👨‍👩‍👧\r\n\xFF".grapheme_clusters] }
show { "\xFF".codepoints }
