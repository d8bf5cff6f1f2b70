# frozen_string_literal: true

require "openssl" unless defined?(OpenSSL::Marshal)

module OpenSSL
  def Primitives.number(bytes) = bytes.unpack1("H*").hex

  # The bytes of a number that is not negative, with zeros in front to make up size.
  def Primitives.octets(number, size = number.bit_length.ceildiv(8)) = size.zero? ? "".b : [number.to_s(16).rjust(size * 2, "0")].pack("H*")

  # An Integer that can be changed in place. Division rounds towards zero, and bits are those of the magnitude.
  class BN
    include Comparable
    CONSTTIME = 4

    class << self
      # top is -1 for any number, 0 to set the top bit, and 1 to set the top two.
      def rand(bits, top = 0, odd = false)
        raise BNError, "bits too small" if bits <= top || bits.negative?

        number = Primitives.number(Random.random_bytes(bits.ceildiv(8))) & ((1 << bits) - 1)
        new(number | (((1 << (top + 1)) - 1) << (bits - top - 1)) | (odd ? 1 : 0))
      end

      def rand_range(limit)
        raise BNError, "invalid range" unless new(limit) > 0

        loop { rand(new(limit).num_bits, -1).then { |number| return number if number < limit } }
      end
      alias pseudo_rand rand
      alias pseudo_rand_range rand_range

      def generate_prime(bits, safe = true, step = nil, remainder = nil)
        raise BNError, "bits too small" if bits < (safe ? 6 : 2)

        loop do
          number = rand(bits, 1, true).to_i
          number += (remainder || (safe ? 3 : 1)).to_i - (number % step.to_i) if step
          return new(number) if number.bit_length == bits && Primitives.prime?(number) && (!safe || Primitives.prime?(number >> 1))
        end
      end
    end

    def initialize(value, base = 10)
      raise ArgumentError, "invalid value" if value.nil?

      @value = value.is_a?(Integer) || value.is_a?(BN) ? value.to_i : parse(Primitives.bytes(value), base)
    end

    def to_i = @value
    alias to_int to_i
    def to_bn = self
    def hash = [BN, @value].hash
    def eql?(other) = other.is_a?(BN) && self == other
    def ==(other) = (other.is_a?(BN) || other.is_a?(Integer)) && @value == other.to_i
    alias === ==
    def cmp(other) = @value <=> integer(other)
    alias <=> cmp
    def ucmp(other) = @value.abs <=> integer(other).abs
    def inspect = Kernel.instance_method(:to_s).bind_call(self)
    def pretty_print(printer) = printer.object_group(self) { printer.text(" #{@value}") }
    def num_bits = @value.abs.bit_length
    def num_bytes = num_bits.ceildiv(8)
    def zero? = @value.zero?
    def one? = @value == 1
    def odd? = @value.odd?
    def negative? = @value.negative?
    def prime?(_checks = nil) = Primitives.prime?(@value)
    def prime_fasttest?(_checks = nil, _divide = true) = prime?
    def +@ = dup
    def -@ = BN.new(-@value)
    def abs = BN.new(@value.abs)
    def sqr = self * self
    def /(other) = (self % other).then { |rest| [BN.new((@value - rest.to_i) / other.to_i), rest] }
    def %(other) = BN.new(@value.remainder(modulus(other)))
    def <<(bits) = dup.lshift!(bits)
    def >>(bits) = dup.rshift!(bits)
    def bit_set?(bit) = @value.abs[bit] == 1
    def set_bit!(bit) = magnitude(bit) { |bits| bits | (1 << bit) }
    def clear_bit!(bit) = magnitude(bit) { |bits| bits & ~(1 << bit) }
    def mask_bits!(count) = magnitude(count) { |bits| bits[0, count] }
    def lshift!(count) = magnitude(count) { |bits| bits << count }
    def rshift!(count) = magnitude(count) { |bits| bits >> count }
    def copy(other) = tap { @value = integer(other) }
    def get_flags(mask) = @flags.to_i & mask
    def set_flags(flags) = (@flags = @flags.to_i | flags) && nil
    def mod_sqr(other) = mod_mul(self, other)
    def mod_inverse(other) = BN.new(Primitives.inverse(@value, modulus(other)) || raise(BNError, "no inverse"))

    def mod_sqrt(other)
      root = modulus(other) == 2 ? @value & 1 : Primitives.square_root(@value, modulus(other))
      BN.new(root || raise(BNError, "not a square"))
    end

    %i[+ - * gcd].each { |name| define_method(name) { |other| BN.new(@value.public_send(name, integer(other))) } }
    { add: :+, sub: :-, mul: :* }.each do |name, operator|
      define_method(:"mod_#{name}") { |other, limit| BN.new(@value.public_send(operator, integer(other)) % modulus(limit)) }
    end

    def **(other) = BN.new(@value**integer(other).abs)

    def mod_exp(exponent, limit)
      secret = [self, exponent, limit].grep(BN).any? { |one| one.get_flags(CONSTTIME).positive? }
      raise NotImplementedError, "garv has no constant-time BN#mod_exp" if secret

      BN.new(@value.pow(integer(exponent).abs, modulus(limit)))
    end

    def coerce(other)
      case other
      when String then [other, to_s]
      when Integer then [other, to_i]
      when BN then [other, self]
      else raise TypeError, "Don't know how to coerce"
      end
    end

    # Base 2 is the magnitude's bytes. Base 0 puts a length before them, and the sign in their top bit.
    def to_s(base = 10)
      case base
      when 10 then @value.to_s
      when 16 then zero? ? +"0" : "#{"-" if negative?}#{to_s(2).unpack1("H*").upcase}"
      when 2 then Primitives.octets(@value.abs)
      when 0
        size = zero? ? 0 : (num_bits / 8) + 1
        [size].pack("N") + Primitives.octets(@value.abs | (negative? ? 1 << ((size * 8) - 1) : 0), size)
      else raise ArgumentError, "invalid radix: #{base}"
      end
    end

    private

    def integer(other) = other.is_a?(BN) || other.is_a?(Integer) ? other.to_i : raise(TypeError, "Cannot convert into OpenSSL::BN")
    def modulus(other) = integer(other).abs.nonzero? || raise(BNError, "div by zero")

    def magnitude(bit)
      raise BNError, "invalid shift" if bit.negative?

      @value = yield(@value.abs) * (negative? ? -1 : 1)
      self
    end

    def parse(text, base)
      case base
      when 10, 16 then (text[base == 10 ? /\A-?\d+/ : /\A-?\h+/] || raise(BNError, "invalid number")).to_i(base)
      when 2 then Primitives.number(text)
      when 0
        size, bytes = text.unpack("Na*")
        raise BNError, "encoding error" unless size == bytes.size

        Primitives.number(bytes).then { |bits| bits[(size * 8) - 1] == 1 ? -bits[0, (size * 8) - 1] : bits }
      else raise ArgumentError, "invalid radix: #{base}"
      end
    end
  end
end

class Integer
  def to_bn = OpenSSL::BN.new(self)
end
