# Sorting by a block and by keys.
random = Random.new(1)
rows = Array.new(30_000) { [random.rand(1000), random.rand(36**6).to_s(36)] }
sum = 0
3.times do
  sum += rows.sort { |a, b| b[0] <=> a[0] }[9][0] + rows.sort_by { |number, _| -number }[9][0]
  sum += rows.sort_by(&:last)[9][0] + rows.sort_by { |number, word| [-number, word] }[9][0]
  sum += rows.max_by(10, &:first).size
end
puts sum
