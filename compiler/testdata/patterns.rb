x = 1
case a
in 1 | 2 then b
in [y, *z, 3] if y then c
in [*, ^x, *w] unless w then d
in Point(k:, j: Integer => i, **rest) then e
in {k: 1, **nil}
in {}
in ^(x + 1) | nil | 1..2
else f
end
p(case a; in [b, *]; in [*, c]; end)
case a
in A[b, {c:}] if b
end
p((a in [b]))
a in {b:}
a => [*b, 1, 2, *c]
a => {b: ^@c, **nil}
a => {}
