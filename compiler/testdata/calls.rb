m; m(); a.m; a&.m(1); self.m; a::m; a.(1); !a; -a; a + 1; a != b; a =~ b; a !~ b; a[1]; a.nil?; a.size
m(*a); m(*a, b); m(a, *b, *c); m(*a, b, *c); m(*a, &b); m(*a, &b.c); m(*[1, 2]); m(*a, *[1])
m(k: 1); m(a, k: 1, j: b); m("k" => 1); m(a => 1, b => 2); m(**a); m(**a, &b); m(k: 1, **a); m(**nil); m(**{})
m(*a, k: 1); m(*a, k: b); m(*a, **@b); m(*a, b, k: 1); m(*a, k: 1, &@b); m(**a, &@b); m(*a, **b, &c)
m(&:a); m(&nil); m { }; m(1) { |x| x }; a&.m { break }
A.new; A.new(1, k: 2); A.new(*a); A.new { }; A.new(&a); a&.new
a
  .b
  .c(1,
     2)
def yields = [yield, yield(1), yield(*a), yield(k: 1), tap { yield }]
def proxy(&b) = [b.call, b.(1), m(&b), (1 if b), b, (b = nil), tap { b.call }]
def anonymous(*, **, &) = [m(*), m(**), m(&), m(1, *, **, &), [*], {**}]
def forwards(...) = [m(...), m(1, ...), A.new(...), super(...), super, tap { m(...) }]
def leads(a, ...) = [m(...), m(a, ...), super]
def supers(a, b = 1, *c, d, e:, f: 2, **g, &h) = [super, super(), super(1, &h), super { }, super(1) { break }, tap { super }]
def rest_only(**o) = super
def posts(a = 1, b) = super
