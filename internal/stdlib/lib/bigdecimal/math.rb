# frozen_string_literal: true

require "bigdecimal"
require "bigdecimal/approximation"

# Functions to any number of digits. These methods check arguments and deal with special values, and Approximation does the sums.
module BigMath
  INFINITY = BigDecimal::INFINITY
  GUARD = 20 # extra digits, with which a result is worked out before it is rounded

  module Evaluation
    class << self
      # Yields the arguments as BigDecimals and the digits to work with, and rounds the result.
      def run(name, digits, *arguments)
        digits = count(digits, name)
        numbers = arguments.map { |argument| decimal(argument, digits + GUARD) }
        return BigDecimal::NAN._decimal_shift(0) if numbers.any?(&:nan?)

        result = BigDecimal(unlimited { yield(*numbers, digits + GUARD) })
        # Dropping the doubtful digits first lets an exact result stay so under any rounding mode.
        result = Approximation.nearest(result, digits + (GUARD / 2)) if result.finite?
        result.finite? ? result.mult(1, digits) : result._decimal_shift(0)
      end

      def count(digits, name)
        digits = [digits].pack("q").unpack1("q") unless digits.is_a?(Integer)
        digits.positive? ? digits : raise(ArgumentError, "Zero or negative precision for #{name}")
      end

      def decimal(value, digits = 0)
        case value
        when BigDecimal then value
        when Integer, Float then BigDecimal(value)
        when Rational then BigDecimal(value, digits)
        else raise ArgumentError, "#{value.inspect} can't be coerced into BigDecimal"
        end
      end

      def unlimited
        return yield if BigDecimal.limit.zero?

        BigDecimal.save_limit { BigDecimal.limit(0) && yield }
      end

      def outside(name) = raise(Math::DomainError, "Numerical argument is out of domain - \"#{name}\"")

      # For a function with f(-x) = -f(x), whose block is given only x > 0.
      def odd(name, digits, value)
        run(name, digits, value) do |x, wide|
          next x if x.zero?

          x.negative? ? -BigDecimal(yield(-x, wide)) : yield(x, wide)
        end
      end

      def logarithm(name, digits, value, base)
        raise Math::DomainError, "Complex argument for BigMath.#{name}" if value.is_a?(Complex)

        run(name, digits, value) do |x, wide|
          raise Math::DomainError, "Negative argument for log" if x.negative?
          next x.zero? ? -INFINITY : x if x.zero? || x.infinite?

          base ? Approximation.log(x, wide).div(Approximation.log(BigDecimal(base), wide), wide) : Approximation.log(x, wide)
        end
      end
    end
  end
  private_constant :INFINITY, :GUARD, :Evaluation, :Approximation

  def self.power(base, count, digits)
    Evaluation.run(:power, digits, base, count) { |x, y, wide| Approximation.exp(Approximation.log(x, wide + 20).mult(y, wide + 20), wide) }
  end
  private_class_method :power

  module_function

  def PI(digits) = Evaluation.run(:PI, digits) { |wide| Approximation.pi(wide) }
  def E(digits) = BigMath.exp(1, digits)
  def sqrt(value, digits) = Evaluation.decimal(value, Evaluation.count(digits, :sqrt) + GUARD).sqrt(digits)
  def cbrt(value, digits) = Evaluation.odd(:cbrt, digits, value) { |x, wide| x.infinite? ? x : Approximation.cbrt(x, wide) }

  def hypot(first, second, digits)
    Evaluation.run(:hypot, digits, first, second) do |x, y, wide|
      x.infinite? || y.infinite? ? INFINITY : (x * x).add(y * y, wide).sqrt(wide)
    end
  end

  def exp(value, digits) = Evaluation.run(:exp, digits, value) { |x, wide| Approximation.exp(x, wide) }
  def expm1(value, digits) = Evaluation.run(:expm1, digits, value) { |x, wide| Approximation.expm1(x, wide) }
  def log(value, digits) = Evaluation.logarithm(:log, digits, value, nil)
  def log2(value, digits) = Evaluation.logarithm(:log2, digits, value, 2)
  def log10(value, digits) = Evaluation.logarithm(:log10, digits, value, 10)

  def log1p(value, digits)
    Evaluation.run(:log1p, digits, value) do |x, wide|
      Evaluation.outside(:log1p) if x < -1
      next -INFINITY if x == -1

      x.infinite? ? x : Approximation.log1p(x, wide)
    end
  end

  def sin(angle, digits) = Evaluation.odd(:sin, digits, angle) { |x, wide| x.infinite? ? BigDecimal::NAN : Approximation.sin(x, wide) }
  def cos(angle, digits) = Evaluation.run(:cos, digits, angle) { |x, wide| x.infinite? ? BigDecimal::NAN : Approximation.cos(x, wide) }

  def tan(angle, digits)
    Evaluation.odd(:tan, digits, angle) do |x, wide|
      x.infinite? ? BigDecimal::NAN : Approximation.sin(x, wide).div(Approximation.cos(x, wide), wide)
    end
  end

  def atan(value, digits) = Evaluation.odd(:atan, digits, value) { |x, wide| Approximation.angle(x, BigDecimal(1), wide) }

  def asin(value, digits)
    Evaluation.odd(:asin, digits, value) do |x, wide|
      x > 1 ? Evaluation.outside(:asin) : Approximation.angle(x, Approximation.other_side(x, wide), wide)
    end
  end

  def acos(value, digits)
    Evaluation.run(:acos, digits, value) do |x, wide|
      x.abs > 1 ? Evaluation.outside(:acos) : Approximation.angle(Approximation.other_side(x, wide), x, wide)
    end
  end

  def atan2(rise, run, digits)
    Evaluation.run(:atan2, digits, rise, run) do |y, x, wide|
      angle = Approximation.angle(y.abs, x, wide)
      y.sign.negative? ? -angle : angle
    end
  end

  def sinh(value, digits)
    Evaluation.odd(:sinh, digits, value) do |x, wide|
      grown = Approximation.expm1(x, wide)
      grown.infinite? ? grown : grown.add(grown.div(grown.add(1, wide), wide), wide).div(2, wide)
    end
  end

  def cosh(value, digits)
    Evaluation.run(:cosh, digits, value) do |x, wide|
      grown = Approximation.exp(x.abs, wide)
      grown.infinite? ? grown : grown.add(BigDecimal(1).div(grown, wide), wide).div(2, wide)
    end
  end

  def tanh(value, digits)
    Evaluation.odd(:tanh, digits, value) do |x, wide|
      x > 2 * wide ? 1 : Approximation.expm1(2 * x, wide).then { |grown| grown.div(grown.add(2, wide), wide) }
    end
  end

  def asinh(value, digits)
    Evaluation.odd(:asinh, digits, value) do |x, wide|
      x.infinite? ? x : Approximation.log1p(x.add((x * x).div((x * x).add(1, wide).sqrt(wide).add(1, wide), wide), wide), wide)
    end
  end

  def acosh(value, digits)
    Evaluation.run(:acosh, digits, value) do |x, wide|
      Evaluation.outside(:acosh) if x < 1
      next x if x.infinite?

      above = x.sub(1, wide)
      Approximation.log1p(above.add(above.mult(above.add(2, wide), wide).sqrt(wide), wide), wide)
    end
  end

  def atanh(value, digits)
    Evaluation.odd(:atanh, digits, value) do |x, wide|
      Evaluation.outside(:atanh) if x > 1
      x == 1 ? INFINITY : Approximation.log1p((2 * x).div(BigDecimal(1).sub(x, wide), wide), wide).div(2, wide)
    end
  end

  def erf(value, digits) = Evaluation.odd(:erf, digits, value) { |x, wide| Approximation.erf(x, wide) }

  def erfc(value, digits)
    Evaluation.run(:erfc, digits, value) { |x, wide| x.positive? ? Approximation.erfc(x, wide) : Approximation.erf(-x, wide).add(1, wide) }
  end

  def gamma(value, digits)
    Evaluation.run(:gamma, digits, value) do |x, wide|
      next x.sign.negative? ? -INFINITY : INFINITY if x.zero? || x.infinite? == 1

      Evaluation.outside(:gamma) if x.negative? && x.scale.zero?
      size = Approximation.exp(Approximation.log_gamma(x, wide), wide)
      Approximation.gamma_sign(x).negative? ? -size : size
    end
  end

  def lgamma(value, digits)
    x = Evaluation.decimal(value, Evaluation.count(digits, :lgamma) + GUARD)
    return [INFINITY, 1] if x.infinite? || (x <= 0 && x.scale.zero?)

    size = Evaluation.run(:lgamma, digits, x) do |_, wide|
      [1, 2].include?(x) ? 0 : Approximation.refine(wide) { |places| Approximation.log_gamma(x, places) }
    end
    [size, Approximation.gamma_sign(x)]
  end

  def frexp(value)
    x = Evaluation.decimal(value)
    x.finite? ? [x._decimal_shift(-x.exponent), x.exponent] : [x, 0]
  end

  def ldexp(value, exponent)
    x = Evaluation.decimal(value)
    x.finite? ? x._decimal_shift(exponent) : x
  end
end
