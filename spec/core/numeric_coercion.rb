# A subclass of Numeric gets the other operators from coerce, <=> and its own few.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

class Meters < Numeric
  attr_reader :size

  def initialize(size) = @size = size
  def coerce(other) = [Meters.new(other), self]
  def <=>(other) = size <=> other.to_f
  def -(other) = Meters.new(size - other.to_f)
  def to_f = size.to_f
  def inspect = "#{size}m"
end

p 5 - Meters.new(2), 1/2r - Meters.new(2), -Meters.new(2), Meters.new(-2).abs, Meters.new(2.5).floor
p 1 < Meters.new(2), 2.0 == Meters.new(2), Meters.new(0).nonzero?, Meters.new(2).between?(1, 3)
p Meters.new(9).clamp(1, 3), Meters.new(9).clamp(..4), Meters.new(2).clamp(1, nil)
show { 1.clamp(3, 2) }
show { 1.clamp(1...2) }
show { 1 + Class.new { def coerce(_) = 1 }.new }
show { Meters.new(1).clone(freeze: false) }
show { Meters.new(1).define_singleton_method(:x) {} }
