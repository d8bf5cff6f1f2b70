def add(a, b) = a + b
def relay(...) = add(...)
p 5_000_000.times.sum { |i| relay(i, 1) }
