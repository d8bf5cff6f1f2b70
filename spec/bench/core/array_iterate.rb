# The everyday iterators of Array and Enumerable.
numbers = Array.new(1000) { |i| i * 7 % 101 }
sum = 0
1000.times do
  numbers.each { |n| sum += n }
  sum += numbers.map { |n| n + 1 }.select(&:even?).size
  numbers.each_with_index { |n, i| sum += n ^ i }
  sum += numbers.inject { |a, b| a + b } + numbers.count { |n| n > 50 }
  sum += numbers.each_slice(4).sum(&:max) + numbers.each_cons(2).count { |a, b| a < b }
  sum += numbers.map.with_index { |n, i| n * i }.last + numbers.min_by { |n| -n }
end
puts sum
