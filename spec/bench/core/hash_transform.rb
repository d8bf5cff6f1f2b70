# Walking, grouping and transforming Hashes, and Sets.
table = (1..300).to_h { |n| ["key#{n}", n] }
options = {color: :red, size: 3, visible: true}
sum = 0
1500.times do |i|
  table.each { |_, value| sum += value }
  sum += table.map { |_, value| value * 2 }.last + table.select { |_, value| value.even? }.size
  sum += table.transform_values { |value| value + i }.values.last + table.invert.size
  sum += table.values.group_by { |n| n % 7 }.size + table.values.map { |n| n % 13 }.tally.size
  100.times { |n| sum += options.merge(size: n)[:size] }
  seen = Set.new
  300.times { |n| seen << n % 97 unless seen.include?(n) }
  sum += (seen & Set[1, 2, 500]).size
end
puts sum
