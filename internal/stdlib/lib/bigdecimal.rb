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
  ZEROS = { 1 => read("0", false), -1 => read("-0", false) }.freeze
  private_constant :MODES, :USUAL, :ZEROS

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
      raise TypeError, "first argument for BigDecimal.mode invalid" unless which.anybits?(EXCEPTION_ALL)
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
      digits = [digits].pack("q").unpack1("q") unless digits.is_a?(Integer) # converts as C does, with its errors
      digits.negative? ? raise(ArgumentError, complaint) : digits
    end

    def rounding(mode)
      return settings[1] if mode.nil? || (mode.is_a?(Hash) && mode[:half].nil?)
      return MODES.fetch(:"half_#{mode[:half]}") { raise ArgumentError, "invalid rounding mode (#{mode[:half]})" } if mode.is_a?(Hash)

      MODES[mode] || (MODES.value?(mode) ? mode : raise(ArgumentError, "invalid rounding mode#{" (#{mode})" if mode.is_a?(Symbol)}"))
    end

    def convert(value, digits)
      case value
      when Integer then read(value, false)
      when BigDecimal then digits ? value._decimal_shift(0) : value
      when Float then convert_float(value, digits.to_i)
      when Rational
        read(value.numerator, false).div(value.denominator, digits || raise(ArgumentError, "can't omit precision for a Rational."))
      when Complex
        value.imag.zero? ? convert(value.real, digits) : raise(ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number")
      else
        text = String.try_convert(value) or
          raise TypeError, "can't convert #{[nil, true, false].include?(value) ? value.inspect : value.class} into BigDecimal"
        read(text, false) or
          raise ArgumentError, text.include?("\0") ? "string contains null byte" : "invalid value for BigDecimal(): \"#{text}\""
      end
    end

    def convert_float(value, digits)
      return shared(read(value, false)) if value.zero? || !value.finite?
      raise ArgumentError, "precision too large." if digits > 16

      read(digits.zero? ? value : format("%.#{digits - 1}e", value), false)
    end

    def shared(special) = ZEROS[special.sign] || { 0 => NAN, 3 => INFINITY }.fetch(special.sign) { @negative_infinity ||= special }
  end

  { add: :"limited+", sub: :"limited-", mult: :"limited*" }.each do |name, operation|
    define_method(name) { |other, digits| __send__(operation, other, BigDecimal.__send__(:count, digits)) }
  end

  %i[< <= > >=].each do |relation|
    define_method(relation) do |other|
      order = self <=> other
      next order.__send__(relation, 0) if order
      next false if core?(other)

      raise ArgumentError, "comparison of BigDecimal with #{other.nil? ? "nil" : other.class} failed" unless other.respond_to?(:coerce)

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
  def scale = [n_significant_digits - exponent, 0].max
  def precision_scale = [precision, scale]
  def split = [sign <=> 0, figures, 10, exponent]
  def fix = rounded(0, ROUND_DOWN)
  def frac = finite? ? __send__(:"limited-", fix, -1) : self
  def truncate(places = nil) = places ? rounded(places, ROUND_DOWN) : to_i
  def floor(places = nil) = places ? rounded(places, ROUND_FLOOR) : rounded(0, ROUND_FLOOR).to_i
  def ceil(places = nil) = places ? rounded(places, ROUND_CEILING) : rounded(0, ROUND_CEILING).to_i
  def to_r = finite? ? (sign <=> 0) * figures.to_i * (10r**(exponent - n_significant_digits)) : to_i
  def coerce(other) = [operand(other), self]
  def _dump(_depth = nil) = "#{room}:#{self}"
  def quo(other, digits = 0) = div(other, digits)
  def %(other) = core?(other) ? checked(quotient_and_modulus(operand(other)).last) : coerced(:%, other)
  alias modulo %

  def to_f
    return [Float::NAN, Float::INFINITY, -Float::INFINITY][sign <=> 0] unless finite?

    float = exponent.abs > 400 ? (sign <=> 0) * (exponent.positive? ? Float::INFINITY : 0.0) : to_s.to_f
    lost = (EXCEPTION_OVERFLOW if float.infinite?) || (EXCEPTION_UNDERFLOW if float.zero? && !zero?)
    lost && BigDecimal.mode(EXCEPTION_ALL).anybits?(lost) ? raise(FloatDomainError, "BigDecimal to Float conversion") : float
  end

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
    return checked(NAN) if !finite? || other.nan?

    other.infinite? || (zero? && !other.zero?) ? self : (abs % other.abs).then { |rest| sign.negative? ? -rest : rest }
  end

  def power(count, digits = 0)
    raise TypeError, "wrong argument type #{count.class}" unless core?(count)

    digits = BigDecimal.__send__(:count, digits)
    count = count.is_a?(Rational) ? BigDecimal(count, [digits, n_significant_digits, 32].max) : operand(count)
    return checked(NAN) if nan? || count.nan?
    return BigDecimal(1) if count.zero?
    return negative_power(count, digits) if sign.negative?
    return checked((self > 1) == count.positive? ? INFINITY : BigDecimal(0)) if self != 1 && (zero? || infinite? || count.infinite?)

    self == 1 ? self : positive_power(count, digits)
  end

  def **(other) = core?(other) || !other.respond_to?(:coerce) ? power(other) : coerced(:**, other)

  def sqrt(digits)
    digits = BigDecimal.__send__(:count, digits)
    raise FloatDomainError, nan? ? "sqrt of 'NaN'(Not a Number)" : "sqrt of negative value" if nan? || sign < -1
    return checked(self) if zero? || infinite?

    digits = [n_significant_digits + 16, BigDecimal.limit.nonzero?].compact.min if digits.zero?
    shift = (2 * digits) + 4 + ((exponent - n_significant_digits) % 2)
    BigDecimal("#{Integer.sqrt(figures.to_i * (10**shift))}e#{(exponent - n_significant_digits - shift) / 2}").mult(1, digits)
  end

  alias inspect to_s

  private

  def core?(other) = other.is_a?(BigDecimal) || other.is_a?(Integer) || other.is_a?(Float) || other.is_a?(Rational)
  def checked(result) = result._decimal_shift(0) # raises if the mode forbids it
  def coerced(name, other) = (other.respond_to?(:coerce) ? other.coerce(self) : coerce(other)).inject(name)

  def quotient_and_modulus(other)
    return [NAN, NAN] if nan? || other.nan? || (infinite? && other.infinite?)
    raise ZeroDivisionError, "divided by 0" if other.zero?
    return [self * (other.sign <=> 0), NAN] if infinite?
    return [0, self] if zero?
    return sign.negative? == other.sign.negative? ? [0, self] : [-1, other] if other.infinite?

    quotient = (to_r / other.to_r).floor
    [quotient, __send__(:"limited-", other.__send__(:"limited*", quotient, -1), -1)]
  end

  def negative_power(count, digits)
    whole = count.finite? && count.scale.zero?
    return (-self).power(count, digits) if !whole && (zero? || (count.infinite? && self != -1 && (self < -1) == count.negative?))
    raise Math::DomainError, "Computation results in complex number" unless whole

    odd = count.exponent == count.n_significant_digits && count.figures[-1].to_i.odd?
    magnitude = (-self).power(count, digits)
    odd ? -magnitude : magnitude
  end

  # A whole power is exact, unless far fewer digits are wanted than it has, or it is out of range.
  def positive_power(count, digits)
    whole = count.scale.zero?
    size = count.exponent > 18 ? Float::INFINITY : n_significant_digits * count.abs.to_i
    wanted = digits.nonzero? || BigDecimal.limit.nonzero? || Float::INFINITY
    return whole_power(count.to_i, digits) if whole && size < 10 * (wanted + 100)

    digits = [[n_significant_digits, count.n_significant_digits, 16].max + 16, wanted].min if digits.zero?
    BigMath.__send__(:power, self, count, digits)
  end

  def whole_power(count, digits)
    exact = BigDecimal(figures.to_i**count.abs)._decimal_shift(((exponent - n_significant_digits) * count.abs).clamp(-(2**62), 2**62))
    count.negative? ? BigDecimal(1).div(exact, digits) : exact.mult(1, digits)
  end
end

autoload :BigMath, "bigdecimal/math"

module Kernel
  def BigDecimal(value, digits = (omitted = true), exception: true)
    BigDecimal.__send__(:convert, value, omitted ? nil : BigDecimal.__send__(:count, digits))
  rescue ArgumentError, TypeError
    raise if exception
  end
  module_function :BigDecimal
end
