def first(a, b)
  x, = a, b
  y, = a.succ, b
  z, = 7, b.succ
  [x, y, z]
end
p first(1, 2)
