def opt(a, b = 2, *r, z, k: 1, j: a, **o, &blk) = [a, b, r, z, k, j, o, blk&.call(a)]
def small(a, b = a + 1) = a * b
def keys(k: 1, j: k) = k - j
def pass(...) = opt(...)
def make(...) = Array.new(...)
def twice(&b) = b ? b.call(1) + yield(2) : 0
def hand(&b) = twice(&b)
list, options = [1, 2, 3], { k: 5 }
4.times do |i|
  p opt(i, 1), opt(*list, **options) { |x| x }, small(i), keys(j: i)
  p pass(i, 2, k: 3), make(2, i), hand { |x| x + i }, list.map(&:succ)
end
