# Building, slicing and editing Arrays.
sum = 0
queue = Array.new(100, 1)
600_000.times do |i|
  row = Array.new(4, i)
  row.push(1, 2)
  row.unshift(3)
  sum += row.pop + row.shift + row[1, 2].size + (row + row).last + row.reverse.first + row.dup.size
  queue << i
  queue.insert(50, queue.shift)
  queue.delete_at(70)
end
puts sum + queue.sum
