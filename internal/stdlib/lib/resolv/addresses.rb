# frozen_string_literal: true

class Resolv
  # Equal when their classes and parts are.
  module Valued
    def ==(other) = self.class == other.class && parts == other.__send__(:parts)
    def eql?(other) = self == other
    def hash = parts.hash
    def inspect = "#<#{self.class} #{self}>"
  end
  private_constant :Valued

  class IPv4
    include Valued
    Regex256 = /25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d/
    Regex = /\A(#{Regex256})\.(#{Regex256})\.(#{Regex256})\.(#{Regex256})\z/
    attr_reader :address

    def self.create(address)
      return address if address.is_a?(IPv4)
      raise ArgumentError, "cannot interpret as IPv4 address: #{address.inspect}" unless Regex === address

      new(address.split(".").map(&:to_i).pack("C*"))
    end

    def initialize(address)
      raise ArgumentError, "IPv4 address must be a string" unless address.is_a?(String)
      raise ArgumentError, "IPv4 address expects 4 bytes but #{address.bytesize} bytes" unless address.bytesize == 4

      @address = address
    end

    def to_s = address.bytes.join(".")
    def to_name = DNS::Name.create("#{address.bytes.reverse.join(".")}.in-addr.arpa.")

    private

    def parts = address.b
  end

  class IPv6
    include Valued
    run = "((?:\\h{1,4}(?::\\h{1,4})*)?)"
    dotted = Array.new(4, "(\\d+)").join("\\.")
    zone = "%[\\w.~-]+"
    Regex_8Hex = /\A(?:\h{1,4}:){7}\h{1,4}\z/
    Regex_CompressedHex = /\A#{run}::#{run}\z/
    Regex_6Hex4Dec = /\A((?:\h{1,4}:){6})#{dotted}\z/
    Regex_CompressedHex4Dec = /\A#{run}::((?:\h{1,4}:)*)#{dotted}\z/
    Regex_8HexLinkLocal = /\Afe80(?::\h{1,4}){7}#{zone}\z/i
    Regex_CompressedHexLinkLocal = /\Afe80:(?:#{run}::|:)#{run}#{zone}\z/i
    Regex = Regexp.union(Regex_8Hex, Regex_CompressedHex, Regex_6Hex4Dec, Regex_CompressedHex4Dec, Regex_8HexLinkLocal,
                         Regex_CompressedHexLinkLocal)
    attr_reader :address

    def self.create(address)
      return address if address.is_a?(IPv6)
      raise ArgumentError, "cannot interpret as IPv6 address: #{address.inspect}" unless address.is_a?(String)

      bytes = Socket.const_get(:Names).ip_bytes(address) unless address.include?("%")
      bytes&.bytesize == 16 ? new(bytes) : raise(ArgumentError, "not numeric IPv6 address: #{address}")
    end

    def initialize(address)
      raise ArgumentError, "IPv6 address must be 16 bytes" unless address.is_a?(String) && address.bytesize == 16

      @address = address
    end

    def to_s = address.unpack("n*").map { |piece| piece.to_s(16) }.join(":").sub(/(?:\A|:)0(?::0)+(?::|\z)/, "::")
    def to_name = DNS::Name.new([*address.unpack1("H*").reverse.chars, "ip6", "arpa"])

    private

    def parts = address.b
  end

  AddressRegex = Regexp.union(IPv4::Regex, IPv6::Regex)
end
