# frozen_string_literal: true

# An IPv4 or IPv6 address with a mask.
class IPAddr
  include Comparable
  VERSION = "1.2.8"
  IN4MASK = (1 << 32) - 1
  IN6MASK = (1 << 128) - 1
  IN6FORMAT = Array.new(8, "%.4x").join(":").freeze
  RE_IPV4ADDRLIKE = /\A(\d+)\.(\d+)\.(\d+)\.(\d+)\z/
  RE_IPV6ADDRLIKE_FULL = /\A(?:(?:\h{1,4}:){7}\h{1,4}|((?:\h{1,4}:){6})(\d+)\.(\d+)\.(\d+)\.(\d+))\z/
  RE_IPV6ADDRLIKE_COMPRESSED = /\A((?:(?:\h{1,4}:)*\h{1,4})?)::((?:((?:\h{1,4}:)*)(?:\h{1,4}|(\d+)\.(\d+)\.(\d+)\.(\d+)))?)\z/
  # The numbers of Socket::AF_INET and AF_INET6, which are not worth loading socket for.
  V4 = 2
  V6 = { /darwin/ => 30, /freebsd/ => 28, /mingw|mswin/ => 23 }.find { |system, _| system.match?(RUBY_PLATFORM) }&.last || 10
  private_constant :V4, :V6
  %i[Addrinfo BasicSocket IPSocket Socket SocketError TCPServer TCPSocket UDPSocket UNIXServer UNIXSocket].each do |name|
    Object.autoload name, "socket" unless Object.const_defined?(name)
  end

  class Error < ArgumentError; end
  class InvalidAddressError < Error; end
  class AddressFamilyError < Error; end
  class InvalidPrefixError < InvalidAddressError; end

  attr_reader :family

  def self.new_ntoh(bytes) = new(ntop(bytes))

  def self.ntop(bytes)
    raise InvalidAddressError, "invalid encoding (given #{bytes.encoding}, expected BINARY)" unless bytes.encoding == Encoding::BINARY
    raise AddressFamilyError, "unsupported address family" unless [4, 16].include?(bytes.bytesize)

    bytes.bytesize == 4 ? bytes.bytes.join(".") : bytes.unpack("H4" * 8).join(":")
  end

  def initialize(address = "::", family = 0)
    @mask_addr, @family, @addr, @zone_id = nil # in the order of CRuby's dumps
    if address.is_a?(String)
      parse(address)
      raise AddressFamilyError, "address family mismatch" unless family.zero? || family == @family
    else
      unless [V4, V6].include?(family)
        raise AddressFamilyError, family.zero? ? "address family must be specified" : "unsupported address family"
      end

      @family = family
      @mask_addr = all
      set(address.to_i)
    end
  end

  def to_i = @addr || @address
  def ipv4? = family == V4
  def ipv6? = family == V6
  def &(other) = clone.set(to_i & coerce_other(other).to_i)
  def |(other) = clone.set(to_i | coerce_other(other).to_i)
  def >>(other) = clone.set(to_i >> other)
  def <<(other) = clone.set((to_i << other) & all)
  def +(other) = clone.set(to_i + other)
  def -(other) = clone.set(to_i - other)
  def ~ = clone.set(to_i ^ all)
  def succ = self + 1
  def mask(length) = clone.mask!(length)
  def prefix = width - (mask_bits ^ all).bit_length
  def netmask = spell(mask_bits)
  def wildcard_mask = spell(mask_bits ^ all)
  def cidr = "#{self}/#{prefix}"
  def hton = [format("%0#{width / 4}x", to_i)].pack("H*")
  def to_range = self.class.new(begin_addr, family)..self.class.new(end_addr, family)
  def to_string = "#{spell(to_i)}#{zone}"
  def inspect = "#<#{self.class}: IPv#{ipv4? ? 4 : 6}:#{to_string}/#{netmask}>"
  def hash = [to_i, mask_bits, zone, family].hash
  def eql?(other) = self.class == other.class && hash == other.hash && self == other
  def ==(other) = !other.nil? && (self <=> other) == 0
  def as_json(*) = prefix == width ? to_s : cidr
  def to_json(*) = %("#{as_json}")
  def zone_id = ipv6? ? zone : raise(InvalidAddressError, "not an IPv6 address")
  def loopback? = within?("127.0.0.0/8", "::1")
  def private? = within?("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")
  def link_local? = within?("169.254.0.0/16", "fe80::/10")
  def ipv4_mapped? = ipv6? && to_i >> 32 == 0xffff
  def ipv4_mapped = embedded(0xffff << 32)
  def native = ipv4_mapped? || compatible? ? self.class.new(to_i & IN4MASK, V4).mask([prefix - 96, 0].max) : self
  def reverse = ipv4? ? "#{hton.bytes.reverse.join(".")}.in-addr.arpa" : ip6_arpa
  def ip6_arpa = "#{nibbles}.ip6.arpa"
  def ip6_int = "#{nibbles}.ip6.int"

  def ipv4_compat?
    warn "IPAddr#ipv4_compat? is obsolete", uplevel: 1 if $VERBOSE
    compatible?
  end

  def ipv4_compat
    warn "IPAddr#ipv4_compat is obsolete", uplevel: 1 if $VERBOSE
    embedded(0)
  end

  def zone_id=(name)
    raise InvalidAddressError, "not an IPv6 address" unless ipv6?
    raise InvalidAddressError, "invalid zone identifier for address" unless name.nil? || name.match?(/\A%\w+\z/)

    @zone_id = name
  end

  def prefix=(length)
    length.is_a?(Integer) ? mask!(length) : raise(InvalidPrefixError, "prefix must be an integer")
  end

  def <=>(other)
    other = coerce_other(other)
    to_i <=> other.to_i if other.family == family
  rescue Error, NoMethodError
    nil
  end

  def include?(other)
    other = coerce_other(other)
    other.family == family && other.prefix >= prefix && other.to_i & mask_bits == to_i & mask_bits
  end
  alias === include?

  def to_s
    return to_string if ipv4?
    return "::#{"ffff:" if ipv4_mapped?}#{native}" if !zone && (ipv4_mapped? || (compatible? && to_i > 0xffff))

    text = ":#{hton.unpack("n*").map { |group| group.to_s(16) }.join(":")}:"
    zeros = text.scan(/:(?:0:){2,}/).max_by(&:size)
    "#{(zeros ? text.sub(zeros, "::") : text).gsub(/\A:(?!:)|(?<!:):\z/, "")}#{zone}"
  end

  protected

  def begin_addr = to_i & mask_bits
  def end_addr = to_i | (mask_bits ^ all)

  def set(address, family = nil)
    if family
      raise AddressFamilyError, "unsupported address family" unless [V4, V6].include?(family)

      @family = family
      @mask_addr = mask_bits & all
    end
    @addr = address.between?(0, all) ? address : raise(InvalidAddressError, "invalid address: #{address}")
    self
  end

  def mask!(length)
    raise InvalidPrefixError, "leading zeros in prefix" if length.to_s.match?(/\A0\d+\z/)

    if length.to_s.match?(/\A-?\d+\z/)
      raise InvalidPrefixError, "invalid length" unless length.to_i.between?(0, width)

      @mask_addr = all ^ (all >> length.to_i)
    else
      given = self.class.new(length)
      raise InvalidPrefixError, "address family is not same" unless given.family == family
      raise InvalidPrefixError, "invalid mask #{length}" if (given.to_i ^ all).anybits?((given.to_i ^ all) + 1)

      @mask_addr = given.to_i
    end
    set(to_i & mask_bits)
  end

  private

  # garv 0adea4a dumped @address, @mask and @zone.
  def mask_bits = @mask_addr || @mask
  def zone = defined?(@zone_id) ? @zone_id : @zone

  def width = ipv4? ? 32 : 128
  def compatible? = ipv6? && to_i.between?(2, IN4MASK)
  def all = ipv4? ? IN4MASK : IN6MASK
  def spell(number) = IPAddr.ntop([format("%0#{width / 4}x", number)].pack("H*"))
  def coerce_other(other) = other.is_a?(IPAddr) ? other : self.class.new(other, other.is_a?(String) ? 0 : family)
  def within?(*networks) = networks.any? { |network| IPAddr.new(network).include?(ipv4_mapped? ? native : self) }
  def nibbles = ipv6? ? hton.unpack1("H*").reverse.chars.join(".") : raise(InvalidAddressError, "not an IPv6 address: #{self}")
  def embedded(high)
    ipv4? ? self.class.new(high | to_i, V6).mask(prefix + 96) : raise(InvalidAddressError, "not an IPv4 address: #{self}")
  end

  def parse(text)
    address, length = text.split("/", 2)
    address, mark, name = address.to_s.sub(/\A\[(.*:.*)\]\z/, '\1').partition(/%(?=\w+\z)/)
    @zone_id = ("%#{name}" unless mark.empty?)
    @family = address.include?(":") ? V6 : V4
    @addr = (ipv4? ? (parse_v4(address) unless zone) : parse_v6(address)) or raise InvalidAddressError, "invalid address: #{text}"
    @mask_addr = all
    mask!(length) if length
  end

  def parse_v4(text)
    return unless RE_IPV4ADDRLIKE.match?(text)
    raise InvalidAddressError, "zero-filled number in IPv4 address is ambiguous: #{text}" if text.match?(/\b0\d/)

    octets = text.split(".").map(&:to_i)
    octets.pack("C*").unpack1("N") if octets.max < 256
  end

  def parse_v6(text)
    text = text.sub(/(?<=:)\d+\.[\d.]+\z/) { |tail| parse_v4(tail)&.then { |n| format("%x:%x", n >> 16, n & 0xffff) } || tail }
    left, right = text.split("::", 2).map { |half| half.split(":", -1) }
    groups = right ? left + (["0"] * [8 - left.size - right.size, 1].max) + right : left
    groups.inject(0) { |sum, group| (sum << 16) | group.hex } if groups.size == 8 && groups.all?(/\A\h{1,4}\z/)
  end
end
