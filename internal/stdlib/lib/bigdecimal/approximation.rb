# frozen_string_literal: true

module BigMath
  # Each function is right to about so many significant digits, for an argument in its domain.
  #
  # Series are summed in fixed point: an Integer n stands for n / 2**bits.
  module Approximation
    ONE = BigDecimal(1)
    HALF = BigDecimal("0.5")
    LN10 = Math.log(10)

    class << self
      def nearest(x, digits) = x._decimal_shift(-x.exponent).round(digits, :half_up)._decimal_shift(x.exponent)

      # The block is right to so many places after the point, and never exactly zero. A small result needs more places.
      def refine(digits)
        places = digits + 2
        loop do
          result = yield places
          missing = result.zero? ? places : digits - (places + result.exponent)
          return result if missing <= 0

          places += missing + 10
        end
      end

      def pi(digits) = unfix(fixed_pi(bits_for(digits)), bits_for(digits))

      def cbrt(x, digits)
        scale = x.exponent / 3
        exp(log(x._decimal_shift(-3 * scale), digits).div(3, digits), digits)._decimal_shift(scale)
      end

      # e**x = 10**tens * (e**(rest / 2**halvings))**(2**halvings)
      def exp(x, digits)
        return x.negative? ? BigDecimal(0) : BigDecimal::INFINITY if x.infinite? || x.exponent > 19

        halvings = Integer.sqrt(digits) + 2
        bits = bits_for(digits + 20) + halvings
        tens, rest = x.exponent < 2 ? [0, fix(x, bits)] : fix(x, bits).divmod(fixed_log(10 << bits, bits))
        sum = series(1 << bits) { |term, n| ((term * rest.abs) >> (bits + halvings)) / n * (rest <=> 0) }
        halvings.times { sum = (sum * sum) >> bits }
        unfix(sum, bits)._decimal_shift(tens)
      end

      def expm1(x, digits)
        return x if tiny?(x, digits)

        grown = exp(x, digits + lead(x))
        grown.infinite? ? grown : grown.sub(1, digits)
      end

      def log(x, digits)
        tens = x.between?(0.3, 3) ? 0 : x.exponent
        bits = bits_for(digits + (tens.zero? ? lead(x - 1) : 0))
        sum = fixed_log(fix(x._decimal_shift(-tens), bits), bits)
        unfix(tens.zero? ? sum : sum + (tens * fixed_log(10 << bits, bits)), bits)
      end

      def log1p(x, digits) = tiny?(x, digits) ? x : log(x.abs < 1 ? x + 1 : x.add(1, digits), digits)
      def sin(x, digits) = tiny?(x, digits) ? x : wave(x, digits, 1)
      def cos(x, digits) = wave(x, digits, 0)

      # sqrt(1 - x**2)
      def other_side(x, digits) = ONE.sub(x, digits).mult(ONE.add(x, digits), digits).sqrt(digits)

      # The angle of the point (x, y), where y is not negative.
      def angle(y, x, digits)
        return pi(digits).sub(angle(y, -x, digits), digits) if x.sign.negative?
        return y if y.zero?
        return angle(y.infinite? ? ONE : BigDecimal(0), x.infinite? ? ONE : BigDecimal(0), digits) if x.infinite? || y.infinite?

        y > x ? (pi(digits) * HALF).sub(angle(x, y, digits), digits) : small_atan(y.div(x, digits), digits)
      end

      # erf(x) = 2x / sqrt(pi) * e**(-x**2) * the sum of (2 x**2)**n / (1 * 3 * ... * (2n + 1)), whose terms never cancel.
      def erf(x, digits)
        return x if x.zero?
        return ONE if far?(x, digits)

        bits = bits_for(digits)
        ratio = fix(2 * x * x, bits)
        sum = series(1 << bits) { |term, n| ((term * ratio) >> bits) / ((2 * n) + 1) }
        bell(x, digits).mult(2 * x * unfix(sum, bits), digits)
      end

      # Far out, the terms of the asymptotic series fall low enough before they grow.
      def erfc(x, digits)
        return BigDecimal(0) if x.infinite? || x.exponent > 10
        return ONE.sub(erf(x, digits + (x.to_i.succ**2 / LN10).ceil + 5), digits) unless far?(x, digits + 20)

        bits = bits_for(digits)
        ratio = fix(HALF.div(x * x, digits + 15), bits)
        sum = series(1 << bits) { |term, n| ((term.abs * ratio * ((2 * n) - 1)) >> bits) * (n.odd? ? -1 : 1) }
        bell(x, digits).mult(unfix(sum, bits), digits).div(x, digits)
      end

      def gamma_sign(x) = x.negative? && x.floor.odd? ? -1 : 1

      # log(|gamma(x)|), to so many places after the point.
      def log_gamma(x, places)
        digits = places + x.exponent.abs + 10
        if x.negative?
          turn = sin(pi(digits).mult((x - x.round(0, :half_up)).abs, digits), digits)
          return log(pi(digits).div(turn, digits), digits) - log_gamma(1 - x, places)
        end
        steps = x > places ? 0 : places
        product = (0...steps).inject(ONE) { |all, n| all.mult(x + n, digits) }
        stirling(x + steps, digits) - log(product, digits)
      end

      private

      def bits_for(digits) = (digits * 10 / 3) + 40
      def fix(x, bits) = (x * (1 << bits)).to_i
      def unfix(n, bits) = BigDecimal(n * (5**bits))._decimal_shift(-bits)
      def lead(x) = [-x.exponent, 0].max
      def tiny?(x, digits) = x.zero? || lead(x) > digits
      def far?(x, digits) = x > Math.sqrt(digits * LN10)
      def bell(x, digits) = exp(-(x * x), digits).div(pi(digits).sqrt(digits), digits)

      # Sums terms until they vanish. The block makes the nth from the one before.
      def series(term)
        sum = n = 0
        until term.abs <= 1
          sum += term
          term = yield term, n += 1
        end
        sum
      end

      # x + sign * x**3 / 3 + x**5 / 5 + ...: atan if the sign is -1, and atanh if it is 1.
      def odd_powers(x, bits, sign)
        square = (x * x) >> bits
        power = x.abs
        series(power) { |_, n| (power = (power * square) >> bits) / ((2 * n) + 1) * (n.odd? ? sign : 1) } * (x <=> 0)
      end

      # Square roots bring the argument near to 1, where log(x) = 2 atanh((x - 1) / (x + 1)) converges fast.
      def fixed_log(x, bits)
        6.times { x = Integer.sqrt(x << bits) }
        odd_powers(((x - (1 << bits)) << bits) / (x + (1 << bits)), bits, 1) << 7
      end

      def small_atan(x, digits)
        return x if tiny?(x, digits)

        bits = bits_for(digits + lead(x))
        slope = fix(x, bits)
        4.times { slope = (slope << bits) / ((1 << bits) + Integer.sqrt((1 << (2 * bits)) + (slope * slope))) }
        unfix(odd_powers(slope, bits, -1) << 4, bits)
      end

      # The sine if first is 1, and the cosine if it is 0.
      def wave(x, digits, first)
        refine(digits) do |places|
          bits = bits_for(places + [x.exponent, 0].max)
          angle = fix(x, bits) % (2 * fixed_pi(bits))
          square = (angle * angle) >> bits
          sum = series(first.zero? ? 1 << bits : angle) do |term, n|
            ((term.abs * square) >> bits) / (((2 * n) + first - 1) * ((2 * n) + first)) * (n.odd? ? -1 : 1)
          end
          unfix(sum, bits)
        end
      end

      # The Chudnovskys' series gives 47 bits a term.
      def fixed_pi(bits)
        _, denominator, numerator = chudnovsky(0, (bits / 47) + 2)
        426_880 * Integer.sqrt(10_005 << (2 * bits)) * denominator / numerator
      end

      # Sums a range of terms as one fraction, by halves, so that the numbers that are multiplied are of like size.
      def chudnovsky(from, to)
        if to == from + 1
          above = from.zero? ? 1 : -((6 * from) - 5) * ((2 * from) - 1) * ((6 * from) - 1)
          return [above, from.zero? ? 1 : 10_939_058_860_032_000 * (from**3), above * (13_591_409 + (545_140_134 * from))]
        end
        middle = (from + to) / 2
        above, below, sum = chudnovsky(from, middle)
        later_above, later_below, later_sum = chudnovsky(middle, to)
        [above * later_above, below * later_below, (sum * later_below) + (above * later_sum)]
      end

      # Stirling's series for log(gamma(x)), where x is at least about as large as the number of digits.
      def stirling(x, digits)
        sum = ((x - HALF) * log(x, digits)) - x + (log(2 * pi(digits), digits) * HALF)
        power = x
        tangent_numbers.with_index(1) do |tangent, n|
          term = BigDecimal(tangent).div(power * (((2 * n) - 1) * (4**n) * ((4**n) - 1)), digits)
          return sum if term.exponent < x.exponent - digits

          sum += n.odd? ? term : -term
          power = power.mult(x * x, digits)
        end
      end

      # 1, 2, 16, 272...: the ends of every other row of Seidel's triangle. Bernoulli's numbers follow from them.
      def tangent_numbers
        Enumerator.new do |out|
          row = [1]
          (1..).each do |n|
            total = 0
            row = [0, *row.reverse.map { |entry| total += entry }]
            out << total if n.odd?
          end
        end
      end
    end
  end
end
