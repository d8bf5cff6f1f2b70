# Sorting Integers, Floats and Strings in their own order.
random = Random.new(1)
integers = Array.new(100_000) { random.rand(1_000_000) }
floats = Array.new(100_000) { random.rand }
words = Array.new(50_000) { random.rand(36**8).to_s(36) }
sum = 0
8.times { sum += integers.sort[500] + (floats.sort[500] * 1e6).to_i + words.sort[500].sum }
20_000.times { |i| sum += integers[i, 10].sort[3] }
puts sum
