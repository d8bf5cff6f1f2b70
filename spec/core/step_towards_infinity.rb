def start(from, *args, **keywords)
  seen = []
  from.step(*args, **keywords) { break if (seen << it).size == 2 }
  seen
end
inf = Float::INFINITY
2.times do
  p start(1, inf), start(1, inf, 2), start(0, -inf, -1), start(1, by: 3, to: inf), start(1, -inf), start(1, inf, -1)
  p start(1, inf, 0.5), start(1.0, inf), start(2**70, inf), start(1r, inf), start(1, 5.0)
  3000.times { start(1, inf) }
end
p 1.step(inf).first(2), 1.step(inf).lazy.first(2), (1..inf).step(2).first(2), (1..inf).first(2), 1.step(inf).size
(1..inf).step(2) { p it; break }
1.upto(inf) { p it; break }
1.downto(-inf) { p it; break }
