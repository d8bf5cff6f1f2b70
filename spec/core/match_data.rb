def show
  p yield
rescue => e
  puts "#{e.class}: #{e.message}"
end

m = /(?<first>é+)(?<none>x)?(?<last>\d)/.match("aéé1z")
show { m }
show { [m[0], m[-1], m[-4], m[:first], m["none"], m[1, 2], m[1..], m[9], m.values_at(0, :last, 2..4)] }
show { [m.offset(1), m.byteoffset(:first), m.offset(2), m.begin(3), m.byteend(0), m.match(1), m.match_length(1)] }
show { [m.pre_match, m.post_match, m.captures, m.names, m.named_captures(symbolize_names: true), m.size, m.string.frozen?] }
show { [m.deconstruct_keys([:last, :other, :first]), m == m.dup, m.hash == m.dup.hash] }
show { m[:other] }
show { m.begin(4) }
show { "ab" =~ /(a)(x)?/; [$~, $&, $`, $', $+, $1, $2, Regexp.last_match(1)] }
show { $~ = 1 }

# A match that the program holds outlives later matches and changes to its subject.
subject = +"one two"
subject =~ /\w+/
first = $~
subject =~ /t\w+/
second = Regexp.last_match
subject.upcase!
subject.setbyte(0, 45)
"other" =~ /h/
show { [first, first.string, second, second.pre_match, $~] }
show { %w[a1 b2].map { |s| s =~ /\d/; $~ } }
show { %w[a1 b2].grep(/\d/) { $~ } }
