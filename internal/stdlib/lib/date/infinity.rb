# frozen_string_literal: true

class Date
  # A number beyond every date, for ranges with an open end.
  class Infinity < Numeric
    def initialize(direction = 1)
      super()
      @sign = direction <=> 0
    end

    def zero? = false
    def finite? = false
    def infinite? = @sign.nonzero?
    def nan? = @sign.zero?
    def abs = self.class.new
    def -@ = self.class.new(-@sign)
    def +@ = self.class.new(@sign)
    def to_f = @sign.zero? ? 0 : @sign * Float::INFINITY
    def coerce(other) = other.is_a?(Numeric) ? [-@sign, @sign] : super

    def <=>(other)
      return other.respond_to?(:coerce) ? other.coerce(self).inject(:<=>) : nil unless other.is_a?(Numeric)

      other.is_a?(Infinity) || other.infinite? ? to_f <=> other.to_f : @sign
    end
  end
end
