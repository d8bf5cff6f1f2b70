# Long arrays are copied and cleared in pieces. No piece may be lost or out of phase.
def digest(array) = [array.size, array.each_with_index.sum { |item, i| (item || -1) * (i % 97) }]

[[0, 5], [3, 0], [1, 70_001], [7, 10_003], [16_385, 3], [40_001, 2]].each do |period, count|
  p digest((1..period).to_a * count)
end
long = (1..100_003).to_a
p digest(long + long), digest(long.reverse), digest(long.rotate(33_333)), digest(Array.new(50_001, 4))
p digest(long.dup.fill(9, 5, 70_001)), digest(long.dup.concat(long).unshift(0))
shrunk = long.map(&:itself)
shrunk.pop(90_000)
shrunk[100_002] = 1
p digest(shrunk), shrunk.count(nil)

# Inserting and removing move the shorter side, which overlaps where it goes.
[[40_000, 0, 3], [40_000, 5, 0], [70_000, 0, 3], [70_000, 5, 0], [45_000, 2, 20_000], [60_000, 20_000, 1]].each do |start, length, count|
  edited = Array.new(110_001) { it }
  edited[start, length] = Array.new(count, -1)
  p [edited.size, edited.each_with_index.sum { |item, index| item * index }]
end
