def all(a, b = 1, c = b, *d, e, f:, g: 3, h: x, i: [], **j, &k) = z = 1
def no_keywords(**nil); end
def unpacks((a, (b, *c)), d, *, (e, *, f)); end
def repeats(_, _, _a = 1, _a = 2, *_); end
m { |a| }
m { |a,| }
m { |a, b = 1, *c, d, k: 1, &e; f| g = 1 }
m { |(_, a), _| _ }
m { _1 }
m { _2 + _1 }
m { it + m { it } }
m { || }
->(a, b = 2) { a }
-> a { }
-> { it }
x = 1
m { m { m { x = x + 1; x } } }
