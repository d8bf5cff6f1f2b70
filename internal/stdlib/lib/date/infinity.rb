# frozen_string_literal: true

class Date
  # A number beyond every date, for ranges with an open end.
  class Infinity < Numeric
    def initialize(direction = 1)
      super()
      @d = direction <=> 0
    end

    def zero? = false
    def finite? = false
    def infinite? = d.nonzero?
    def nan? = d.zero?
    def abs = self.class.new
    def -@ = self.class.new(-d)
    def +@ = self.class.new(d)
    def to_f = d.zero? ? 0 : d * Float::INFINITY
    def coerce(other) = other.is_a?(Numeric) ? [-d, d] : super

    def <=>(other)
      return other.respond_to?(:coerce) ? other.coerce(self).inject(:<=>) : nil unless other.is_a?(Numeric)

      other.is_a?(Infinity) || other.infinite? ? to_f <=> other.to_f : d
    end

    protected

    # The direction. One that an earlier garv dumped has it in @sign.
    def d = @d || @sign
  end
end
