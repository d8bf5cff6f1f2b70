# frozen_string_literal: true

require "bigdecimal"

# Functions to any number of digits. Series are summed in Integers that count units of 10**-places.
module BigMath
  module_function

  def sqrt(value, digits) = BigDecimal(value, digits).sqrt(digits)
  def E(digits) = BigMath.exp(1, digits)
  def PI(digits) = Series.to(digits) { |one| 4 * ((4 * Series.arctan(one / 5, one, -1)) - Series.arctan(one / 239, one, -1)) }
  def sin(angle, digits) = Series.wave(BigDecimal(angle, digits), digits, 1)
  def cos(angle, digits) = Series.wave(BigDecimal(angle, digits), digits, 0)

  def atan(value, digits)
    Series.to(digits) do |one|
      x = (value.to_r * one).round
      3.times { x = x * one / (one + Integer.sqrt((one * one) + (x * x))) }
      8 * Series.arctan(x, one, -1)
    end
  end

  def exp(value, digits)
    value = BigDecimal(value, digits + 20)
    return value.infinite? == -1 ? BigDecimal(0) : value unless value.finite?

    halvings = value.abs.to_i.bit_length
    wide = digits + halvings + 10
    small = Series.to(wide) { |one| Series.terms((value.to_r * one / (1 << halvings)).round, one).sum }
    halvings.times.inject(small) { |result, _| result.mult(result, wide) }.mult(1, digits)
  end

  def log(value, digits)
    value = BigDecimal(value, digits + 20)
    raise Math::DomainError, "Negative argument for log" if value.negative?
    return value.zero? ? -BigDecimal::INFINITY : value if value.zero? || !value.finite?

    tens = value.exponent.between?(0, 1) ? 0 : value.exponent
    Series.to(digits, value.n_significant_digits) do |one|
      natural = ->(x) { 2 * Series.arctan(((x - 1) / (x + 1) * one).round, one, 1) }
      natural[(value * BigDecimal("1e#{-tens}")).to_r] + (tens * natural[10r])
    end
  end

  # The sums that the functions share.
  module Series
    def self.to(digits, extra = 0)
      raise ArgumentError, "Zero or negative precision" unless digits.positive?

      places = digits + extra + 30
      BigDecimal("#{yield 10**places}e-#{places}").mult(1, digits)
    end

    # The terms x**n / n! for as long as they matter.
    def self.terms(x, one)
      all = [one]
      all << (all.last * x / (one * all.size)) while all.last.abs > 1
      all
    end

    # With a sign of 1 it is the hyperbolic function.
    def self.arctan(x, one, sign)
      power = x
      (1..).step(2).inject(0) do |sum, n|
        break sum if power.abs <= 100

        (sum + (power / n)).tap { power = sign * power * x * x / (one * one) }
      end
    end

    def self.wave(angle, digits, first)
      return BigDecimal::NAN unless angle.finite?

      to(digits, angle.exponent.abs) do |one|
        turn = (2 * BigMath.PI(one.digits.size).to_r * one).round
        terms((angle.to_r * one).round % turn, one).each_with_index.sum { |term, n| term * [1, 0, -1, 0][(n - first) % 4] }
      end
    end
  end
  private_constant :Series
end
