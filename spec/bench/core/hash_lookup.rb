# Storing, finding and deleting Integer, String, Symbol and Array keys.
words = Array.new(5000) { |i| "word#{i * 31 % 4001}" }
symbols = words.map(&:to_sym)
sum = 0
100.times do
  numbers = {}
  10_000.times { |i| numbers[i * 7] = i }
  10_000.times { |i| sum += numbers.fetch(i, 0) + (numbers.delete(i * 14) || 0) }
  counts = Hash.new(0)
  words.each { |word| counts[word] += 1 }
  symbols.each { |symbol| counts[symbol] += 1 }
  grid = {}
  2000.times { |i| grid[[i % 50, i / 50]] = i }
  2000.times { |i| sum += 1 if grid.key?([i / 50, i % 50]) }
  sum += counts.size
end
puts sum
