# Making and reading many small Structs and Data.
Point = Struct.new(:x, :y)
Size = Data.define(:width, :height)
sum = 0
1000.times do
  points = Array.new(1000) { |i| Point.new(i, i + 1) }
  points.each { |point| point.x += point.y }
  sum += points.sum { |point| point.x - point.y } + points.count { |point| point == points[5] }
  sum += points.first(300).map { |point| Size.new(width: point.x, height: 2) }.sum(&:width)
end
puts sum
