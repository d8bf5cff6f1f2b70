# Arrays as sets, and searching, flattening and joining them.
numbers = Array.new(500) { |i| i * 37 % 401 }
words = numbers.map { |n| "w#{n}" }
nested = numbers.each_slice(5).to_a
sum = 0
1500.times do |i|
  sum += numbers.uniq.size + (numbers - numbers.first(100)).size + (words & words.last(50)).size
  sum += numbers.index(i % 401) + (words.include?("none") ? 1 : 0) + numbers.max + numbers.sum
  sum += nested.flatten.size + numbers.join(",").size + words.join(" ").size + numbers.zip(words).size
  sum += nested == nested.map(&:dup) ? 1 : 0
end
puts sum
