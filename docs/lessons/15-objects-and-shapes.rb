# Open "Objects" and jump to a "Shape": slots hold references, and each new variable moves an object to another shape.
class Point
  def initialize(x, y)
    @x = x
    @y = y
  end

  def label!(text) = @label = text
end

def add(list, point) = list << point

points = []
origin = Point.new(0, 0)
add(points, origin)
add(points, Point.new(3, 4))
origin.label!("origin")
puts points.size, points.first.equal?(origin)
