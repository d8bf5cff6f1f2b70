def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

show { "hello".gsub(/(l)(x)?/, '[\0\1\2\3\&\\\\ \q]') }
show { "hello".sub(/l/, %q(<\`|\'>)) + "ab".sub(/(a)(x)?/, '\+\\') }
show { "2024-03".sub(/(?<y>\d+)-(?<m>\d+)/, '\k<m>/\k<y>\1') }
show { "a".sub(/a/, '\k<name>') }
show { "a".sub(/(?<n>a)/, '\k<n') }
show { ["héé".gsub("", "-"), "abc".gsub(/b*/, "-"), "a.b".gsub(".", '\0\0'), "abc".gsub(/[ab]/, "a" => 1)] }
show { "abc".gsub(/[ab]/, Hash.new { |_, key| key.upcase }) }
show { ["a1b22".gsub(/\d+/) { |digits| "x" =~ /x/; digits.size }, $~] }
show { ["a1b22".gsub(/(\d)+/) { $1 + $` }, (+"a").gsub!(/x/, ""), $~, (+"a").sub!("a", "b"), $~.regexp] }
show { "abc".gsub(/./).with_index { |c, i| c * i } }
show { s = +"abc"; s.gsub!(/./) { s << "x" } }
show { s = +"abc"; s.sub!(/./) { s.freeze } }
show { "a".sub(/a/) }
show { "a".gsub(:a, "") }
show { "aé".gsub("a", "\xFF".b) }
show { "ab".b.gsub("a", "é").encoding }
show { ["a1b22".scan(/\d+/), "a1b".scan(/([a-z])(\d)?/), "é".scan(//), "aaa".scan("aa"), $~] }
show { "a1b2".scan(/\d/) { print $~.begin(0) } }
