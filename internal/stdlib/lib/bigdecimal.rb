# frozen_string_literal: true

# The parts of BigDecimal that are built on the arithmetic in Go.
class BigDecimal
  VERSION = "4.0.1"
  BASE = 1_000_000_000
  EXCEPTION_ALL, EXCEPTION_NaN, EXCEPTION_INFINITY, EXCEPTION_UNDERFLOW, EXCEPTION_OVERFLOW, EXCEPTION_ZERODIVIDE = 255, 2, 1, 4, 1, 16
  ROUND_MODE, ROUND_UP, ROUND_DOWN, ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN = 256, *1..7
  SIGN_NaN, SIGN_POSITIVE_ZERO, SIGN_POSITIVE_FINITE, SIGN_POSITIVE_INFINITE = 0, 1, 2, 3
  SIGN_NEGATIVE_ZERO, SIGN_NEGATIVE_FINITE, SIGN_NEGATIVE_INFINITE = -1, -2, -3
  INFINITY = read("Infinity", false)
  NAN = read("NaN", false)
  MODES =
    { up: 1, down: 2, truncate: 2, half_up: 3, default: 3, half_down: 4, ceiling: 5, ceil: 5, floor: 6, half_even: 7, banker: 7 }.freeze
  USUAL = [0, ROUND_HALF_UP, 0].freeze
  private_constant :MODES, :USUAL

  class << self
    undef_method :new

    def double_fig = 16
    def interpret_loosely(text) = read(text.to_str, true)
    def _load(text) = read(text[/\A\d*:(.*)/m, 1] || raise(TypeError, "load failed: invalid character in the marshaled string"), true)
    def save_exception_mode(&) = saving(0, &)
    def save_rounding_mode(&) = saving(1, &)
    def save_limit(&) = saving(2, &)
    def limit(digits = nil) = settings[2].tap { change(2, count(digits, "argument must be positive")) if digits }

    def mode(which, value = nil)
      return value.nil? ? settings[1] : change(1, rounding(value)) if which == ROUND_MODE
      raise ArgumentError, "first argument for BigDecimal.mode invalid" unless which.anybits?(EXCEPTION_ALL)
      raise ArgumentError, "second argument must be true or false" unless [nil, true, false].include?(value)

      value.nil? ? settings[0] : change(0, value ? settings[0] | (which & 23) : settings[0] & ~which)
    end

    private

    # The exceptions to raise, the rounding mode and the limit on digits.
    def settings = Thread.current[:"BigDecimal.settings"] || USUAL

    def change(index, value)
      customise
      Thread.current[:"BigDecimal.settings"] = settings.dup.tap { |all| all[index] = value }
      value
    end

    def saving(index)
      saved = settings[index]
      yield
    ensure
      change(index, saved)
    end

    def count(digits, complaint = "negative precision")
      digits = [digits].pack("q").unpack1("q") unless digits.is_a?(Integer)
      digits.negative? ? raise(ArgumentError, complaint) : digits
    end

    def rounding(mode)
      return settings[1] if mode.nil? || mode == { half: nil }
      return MODES.fetch(:"half_#{mode[:half]}") { raise ArgumentError, "invalid rounding mode (#{mode[:half]})" } if mode.is_a?(Hash)

      MODES[mode] || (MODES.value?(mode) ? mode : raise(ArgumentError, "invalid rounding mode#{" (#{mode})" if mode.is_a?(Symbol)}"))
    end

    def convert(value, digits)
      digits &&= count(digits)
      case value
      when Integer then read(value, false)
      when BigDecimal then value
      when Float
        raise ArgumentError, "precision too large." if digits.to_i > 16 && value.finite?

        read(digits.to_i.zero? || !value.finite? ? value : format("%.#{digits - 1}e", value), false)
      when Rational
        read(value.numerator, false).div(value.denominator, digits || raise(ArgumentError, "can't omit precision for a Rational."))
      when Complex
        value.imag.zero? ? convert(value.real, digits) : raise(ArgumentError, "Unable to make a BigDecimal from non-zero imaginary part")
      else
        text = String.try_convert(value) or
          raise TypeError, "can't convert #{[nil, true, false].include?(value) ? value.inspect : value.class} into BigDecimal"
        read(text, false) or raise ArgumentError, "invalid value for BigDecimal(): \"#{text}\""
      end
    end
  end

  { add: :"limited+", sub: :"limited-", mult: :"limited*" }.each do |name, operation|
    define_method(name) { |other, digits| __send__(operation, other, BigDecimal.__send__(:count, digits)) }
  end

  %i[< <= > >=].each do |relation|
    define_method(relation) do |other|
      order = self <=> other
      next order.__send__(relation, 0) if order
      next false if core?(other)

      raise ArgumentError, "comparison of BigDecimal with #{other.class} failed" unless other.respond_to?(:coerce)

      other.coerce(self).inject(relation)
    end
  end

  def ==(other) = core?(other) || !other.respond_to?(:coerce) ? (self <=> other) == 0 : !!other.coerce(self).inject(:==)
  alias === ==
  alias eql? ==
  def hash = split.hash
  def +@ = self
  alias dup +@
  alias clone +@
  def abs = sign.negative? ? -self : self
  def nan? = sign.zero?
  def zero? = sign.abs == 1
  def nonzero? = (self unless zero?)
  def finite? = !nan? && sign.abs < 3
  def infinite? = (sign / 3 if sign.abs == 3)
  def precision = [n_significant_digits, exponent].max
  def scale = [n_significant_digits - exponent, 0].max
  def precision_scale = [precision, scale]
  def split = [sign <=> 0, figures, 10, exponent]
  def fix = rounded(0, ROUND_DOWN)
  def frac = finite? ? __send__(:"limited-", fix, -1) : self
  def truncate(places = nil) = places ? rounded(places, ROUND_DOWN) : to_i
  def floor(places = nil) = places ? rounded(places, ROUND_FLOOR) : rounded(0, ROUND_FLOOR).to_i
  def ceil(places = nil) = places ? rounded(places, ROUND_CEILING) : rounded(0, ROUND_CEILING).to_i
  def to_f = finite? ? to_s.to_f : [Float::NAN, Float::INFINITY, -Float::INFINITY][sign <=> 0]
  def to_r = finite? ? (sign <=> 0) * figures.to_i * (10r**(exponent - n_significant_digits)) : to_i
  def coerce(other) = core?(other) ? [operand(other), self] : raise(TypeError, "#{other.class} can't be coerced into BigDecimal")
  def _dump(_depth = nil) = "#{[((exponent + 8) / 9) - ((exponent - n_significant_digits) / 9), 1].max * 9}:#{self}"
  def quo(other, digits = 0) = div(other, digits)
  def %(other) = core?(other) ? quotient_and_modulus(operand(other)).last : coerced(:%, other)
  alias modulo %

  def round(places = nil, mode = nil)
    return rounded(0, BigDecimal.__send__(:rounding, places)) if places.is_a?(Hash)

    result = rounded(places || 0, BigDecimal.__send__(:rounding, mode))
    mode.nil? && (places.nil? || places < 1) ? result.to_i : result
  end

  def div(other, digits = nil)
    return __send__(:"limited/", other, BigDecimal.__send__(:count, digits)) if digits

    core?(other) ? divmod(other).first : coerced(:div, other)
  end

  def divmod(other)
    return coerced(:divmod, other) unless core?(other)

    quotient, modulus = quotient_and_modulus(operand(other))
    [quotient.to_i, modulus]
  end

  def remainder(other)
    return coerced(:remainder, other) unless core?(other)

    other = operand(other)
    return NAN if !finite? || other.nan?

    other.infinite? ? self : (abs % other.abs).then { |rest| sign.negative? ? -rest : rest }
  end

  def power(count, digits = nil)
    raise TypeError, "wrong argument type #{count.class} (expected scalar Numeric)" unless core?(count)
    return NAN if nan? || operand(count).nan?
    return BigDecimal(1) if count.zero?
    return extreme_power(count) if zero? || infinite?
    return real_power(count, digits.to_i) unless count == count.to_i

    count = count.to_i
    whole = BigDecimal("#{((sign <=> 0) * figures.to_i)**count.abs}e#{(exponent - n_significant_digits) * count.abs}")
    count.negative? ? BigDecimal(1).div(whole, digits.to_i) : whole.mult(1, digits.to_i)
  end

  def **(other) = core?(other) ? power(other) : coerced(:**, other)

  def sqrt(digits)
    digits = BigDecimal.__send__(:count, digits)
    raise FloatDomainError, nan? ? "sqrt of 'NaN'(Not a Number)" : "sqrt of negative value" if nan? || sign < -1
    return self if zero? || infinite?

    digits = n_significant_digits + 16 if digits.zero?
    shift = (2 * digits) + 4 + ((exponent - n_significant_digits) % 2)
    BigDecimal("#{Integer.sqrt(figures.to_i * (10**shift))}e#{(exponent - n_significant_digits - shift) / 2}").mult(1, digits)
  end

  def to_s(style = nil)
    style = style.to_s
    text = figures
    group = style[/\d+/].to_i
    spaced = ->(digits) { group.zero? ? digits : digits.scan(/.{1,#{group}}/).join(" ") }
    if zero? then text = "0.0"
    elsif finite? && style.match?(/f/i)
      whole, part = exponent.positive? ? [text[0, exponent].ljust(exponent, "0"), text[exponent..]] : ["0", ("0" * -exponent) + text]
      text = "#{spaced[whole.reverse].reverse}.#{part.to_s.empty? ? "0" : spaced[part]}"
    elsif finite? then text = "0.#{spaced[text]}e#{exponent}"
    end
    "#{sign.negative? ? "-" : (style[/\A[+ ]/] unless nan?)}#{text}".force_encoding(Encoding::US_ASCII)
  end
  alias inspect to_s

  private

  def core?(other) = other.is_a?(BigDecimal) || other.is_a?(Integer) || other.is_a?(Float) || other.is_a?(Rational)
  def operand(other) = other.is_a?(Rational) ? BigDecimal(other, [n_significant_digits, 32].max) : BigDecimal(other)
  def coerced(name, other) = (other.respond_to?(:coerce) ? other.coerce(self) : coerce(other)).inject(name)

  def quotient_and_modulus(other)
    return [NAN, NAN] if nan? || other.nan? || (infinite? && other.infinite?)
    raise ZeroDivisionError, "divided by 0" if other.zero?
    return [self * (other.sign <=> 0), NAN] if infinite?
    return zero? || sign.negative? == other.sign.negative? ? [0, self] : [-1, other] if other.infinite?

    quotient = (to_r / other.to_r).floor
    [quotient, __send__(:"limited-", other.__send__(:"limited*", quotient, -1), -1)]
  end

  def extreme_power(count)
    result = zero? == count.positive? ? BigDecimal(0) : INFINITY
    sign.negative? && count % 2 == 1 ? -result : result
  end

  def real_power(count, digits)
    raise Math::DomainError, "Computation results in complex number" if sign.negative?

    digits = [n_significant_digits, operand(count).n_significant_digits, 16].max + 16 if digits.zero?
    BigMath.exp(BigMath.log(self, digits + 20) * count, digits)
  end
end

autoload :BigMath, "bigdecimal/math"

module Kernel
  def BigDecimal(value, digits = nil, exception: true)
    BigDecimal.__send__(:convert, value, digits)
  rescue ArgumentError, TypeError
    raise if exception
  end
  module_function :BigDecimal
end
