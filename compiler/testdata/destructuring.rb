a, b = c
a, b = b, a
a, b, c = 1, d
a, b = d, e, f
a, *b = 1, 2
*a, b = c
a, *, b = c
a, = b
(a, (b, *c)), d = e
p((a, b = c))
@a, $b, @@c, D, E::F, ::G = h
o.x, o[1], *o.y, o[*z], (o.w, o[]) = h
p((o.x, o[1, 2] = h))
a = *b
a, b = *c, *d
for x in y do x end
for x, (y, z) in w do end
for @x in y do break end
for o.x in y do next end
for o[1] in y do end
for *x in y do end
for x, in y do end
