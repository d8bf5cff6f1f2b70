def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

show { [/a\/b/mix, %r{a/b}, Regexp.new("a\n", "im"), Regexp.new("é", true), /\xFF/n, Regexp.new(/a/i)].map { [_1.inspect, _1.to_s, _1.options, _1.encoding] } }
show { [/(?i:a)/, /(?i:a)(b)/, /(?mix-:a)/, /(?i)a/, /#{/a/i}/, /(?-i:a)/i].map(&:to_s) }
show { [/a/ == /a/, /a/ == /a/i, /a/n == /a/, /a/.hash == /a/.hash, /a/.frozen?, Regexp.new("a").frozen?, /a/u.fixed_encoding?] }
show { [/(?<a>.)(?<b>.)(?<a>.)/.named_captures, /(?<é>.)/.names, /a/i.casefold?, /a/.source.frozen?] }
show { [Regexp.escape("a.b *\n[é]"), Regexp.union, Regexp.union("a.", /b/i), Regexp.union(["é", "|"]), Regexp.try_convert("a")] }
show { Regexp.union(/é/, "é".encode("ISO-8859-1")) }
["(", "[b-a]", "a{2,1}+*)", "\\p{Nope}", "(?<=a*)", "\\1", "\xFF"].each { |source| show { Regexp.new(source) } }
show { Regexp.new("a", "z") }
show { Regexp.allocate.source }
show { /é/ =~ "\xFF".b }
show { /a/ =~ "\xFF" }
show { /a/ =~ "a".encode("UTF-16LE") }
show { [/b/ === :abc, /b/ === 1, /b/.match?(nil), /b/.match("abéb", 2).begin(0), /b/.match("ab", 5), /$/.match("é", 5), /b/.match("ab") { _1.pre_match }] }
show { [Regexp.linear_time?(/(a|b)*c/), Regexp.linear_time?(/(a)\1/), /\A(a|aa)*\z/.match?("a" * 5000 + "b")] }
show { Regexp.new('\A(a*)*\1\z', timeout: 0.01).match?("a" * 5000 + "b") }
show { Regexp.timeout = 0 }
