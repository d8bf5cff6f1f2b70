x = 1
p defined?(x), defined?(@a), defined?(@@a), defined?($a), defined?(A), defined?(::A), defined?(A::B::C), defined?(a::B)
p defined?(m), defined?(m(1, *a, k: b, **c, &d)), defined?(a.b.c), defined?(a&.b.c), defined?(m { }), defined?(!a), defined?(a + 1)
p defined?(nil), defined?(self), defined?(true), defined?(()), defined?((a)), defined?((a; b)), defined?(begin a end)
p defined?(x = 1), defined?(a.b += 1), defined?(1), defined?([a, B]), defined?({a => B}), defined?(a && b), defined?($1), defined?($&)
def m = [defined?(yield), defined?(super), defined?(super(1)), defined?(super { })]
p 1 if defined?(a.b)
p 2 if defined?(A) && a
defined?(a)
