# Jump to each "Method lookup": the walk along the ancestors ends at an entry, whose type says how to call it.
class Shape
  attr_reader :sides
  def initialize = @sides = 4
  define_method(:corners) { sides }
end

class Square < Shape
  def name = "square"
end

square = Square.new
p [square.name, square.corners, square.frozen?]
p %i[size start_with? ==].map { "".method(it).arity }
