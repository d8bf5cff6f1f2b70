# frozen_string_literal: true

class Socket
  # The value of a socket option.
  class Option
    attr_reader :family, :level, :optname, :data
    alias to_s data

    class << self
      def int(family, level, name, value) = new(family, level, name, [Names.integer(value)].pack("i"))
      def byte(family, level, name, value) = new(family, level, name, [Names.integer(value)].pack("C"))
      def bool(family, level, name, value) = int(family, level, name, value ? 1 : 0)
      def linger(on, seconds) = new(:UNSPEC, :SOCKET, :LINGER, [{ true => 1, false => 0 }.fetch(on, on), seconds].pack("ii"))
      def ipv4_multicast_loop(value) = int(:INET, :IP, :MULTICAST_LOOP, value)
      def ipv4_multicast_ttl(value) = int(:INET, :IP, :MULTICAST_TTL, value)
    end

    def initialize(family, level, name, data)
      @family = Names.family(family)
      @level = Names.level(level)
      @optname = Names.option(@level, name)
      @data = Names.text(data)
    end

    def int = Names.sized(data, 4, "int").unpack1("i")
    def byte = Names.sized(data, 1, "char").unpack1("c")
    def bool = (data.bytesize == 1 ? byte : int) != 0
    def unpack(format) = data.unpack(format)
    def ipv4_multicast_loop = expect(IPPROTO_IP, IP_MULTICAST_LOOP, "ipv4_multicast_loop").int
    def ipv4_multicast_ttl = expect(IPPROTO_IP, IP_MULTICAST_TTL, "ipv4_multicast_ttl").int

    def linger
      on, seconds = Names.sized(expect(SOL_SOCKET, SO_LINGER, "linger").data, 8, "struct linger").unpack("ii")
      [{ 0 => false, 1 => true }.fetch(on, on), seconds]
    end

    def inspect
      names = Names.describe(family, level, optname, "SO_", %w[level optname])
      "#<#{self.class}: #{names.join(" ")} #{shown(names.last) || data.dump}>"
    end

    private

    def expect(level, name, title) = [@level, @optname] == [level, name] ? self : raise(TypeError, "#{title} socket option expected")

    def shown(name)
      case [name, data.bytesize]
      in ["LINGER", 8] then "#{{ true => "on", false => "off" }.fetch(linger[0]) { |number| "on(#{number})" }} #{linger[1]}sec"
      in ["RCVTIMEO" | "SNDTIMEO", 16] then format("%d.%06dsec", *unpack("qi"))
      in ["PEERCRED", 12] then format("pid=%d euid=%d egid=%d (ucred)", *unpack("iII"))
      in ["TYPE", 4] then Names.of(int, "SOCK_")
      in ["ERROR", 4] then "#{SystemCallError.new(nil, int).message} (#{int})"
      in [/\A[A-Z]/, 4] then int
      else nil
      end
    end
  end
end
