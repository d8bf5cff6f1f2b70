# A small method and attr_reader are inlined, and the shape is tested once.
class Point
  attr_reader :x, :y

  def initialize(x, y) = (@x, @y = x, y)
  def sum = x + y
end

def subject(point) = point.sum
200.times { method(:subject).call(Point.new(1, 2)) }
