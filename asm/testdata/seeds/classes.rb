class Base
  LIMIT = 3
  @@count = 0
  attr_reader :size
  def initialize(size) = (@size = size; @@count += 1)
  def area(scale) = @size * scale
  def self.count = @@count
  alias surface area
end
module Outer
  class Square < Base
    def area(scale) = super + super(1)
    def known = [defined?(@size), defined?(yield), defined?(super), defined?(Base::LIMIT), defined?(size), defined?($g), defined?(@@count)]
    class << self
      def unit = new(1)
    end
  end
end
4.times { |i| $g = Outer::Square.new(i); p $g.area(Base::LIMIT), $g.known, Outer::Square.unit.size, Base.count }
