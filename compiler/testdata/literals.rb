p nil, true, false, self, 0, 1, -7, 2**70, 100000000000000000000, 1.5, 1e20, 1e-5, -0.0, 3r, 1.25r, 2i, -1.5i, 3ri
p :a, :"a b", :+, :a=, "text", 'é', "\xff", "\u00e9", ?a, __LINE__, __FILE__, __ENCODING__
p 1..2, 1...2, (1..), (..2), (nil..nil), "a".."z", a..b, (a...)
p [], [1, :a, 2.0], ["a"], [[1]], %w[a b], %i[a b], [a, *b, c, *d], [*a], [a, **b], [**a], [a, k: 1]
p({}, {a: 1, "b c": 2, 3 => nil}, {a: 1, b: c}, {a: b, c: 1}, {**a}, {a: 1, **b, c: d}, {**{}, a: 1}, {**nil}, {a:})
p [1].freeze, [].freeze, {a: 1}.freeze, {}.freeze, "a".freeze, -"a"
p [a, b].max, [a, b].min, [a].hash, [a].pack("C"), [a, b].include?(@c.d), [1, 2].include?(self)
buffer = +""
p [a].pack("C", buffer: buffer)
1; "unused"; [a, b]; {a => b}; a..b; :a; $a; A; @a
p $1, $&, $', $~
