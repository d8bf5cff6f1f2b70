# frozen_string_literal: true

class Socket
  # A control message of sendmsg(2) and recvmsg(2).
  class AncillaryData
    attr_reader :family, :level, :type, :data

    class << self
      def int(family, level, type, value) = new(family, level, type, [Names.integer(value)].pack("i"))

      def unix_rights(*ios)
        raise TypeError, "IO expected" unless ios.all?(IO)

        new(:UNIX, :SOCKET, :RIGHTS, ios.map(&:fileno).pack("i*")).tap { |rights| rights.instance_variable_set(:@ios, ios.freeze) }
      end

      def ip_pktinfo(address, index, local = address) = new(:INET, :IP, :PKTINFO, [index, bytes(local, 4), bytes(address, 4)].pack("Ia4a4"))
      def ipv6_pktinfo(address, index) = new(:INET6, :IPV6, :PKTINFO, [bytes(address, 16), index].pack("a16I"))

      private

      def bytes(address, size)
        address = Addrinfo.new(address) unless address.is_a?(Addrinfo)
        bytes = Names.ip_bytes(address.ip_address) if address.ip?
        bytes&.bytesize == size ? bytes : raise(ArgumentError, "addr is not AF_INET#{6 if size == 16} sockaddr")
      end
    end

    def initialize(family, level, type, data)
      @family = Names.family(family)
      @level = Names.level(level)
      @type = Names.control(@level, type)
      @data = Names.text(data)
    end

    def cmsg_is?(level, type) = Names.level(level) == @level && Names.control(@level, type) == @type
    def int = Names.sized(data, 4, "int").unpack1("i")
    def unix_rights = cmsg_is?(:SOCKET, :RIGHTS) ? @ios : raise(TypeError, "SCM_RIGHTS ancillary data expected")
    def ipv6_pktinfo_addr = ipv6_pktinfo[0]
    def ipv6_pktinfo_ifindex = ipv6_pktinfo[1]

    def ip_pktinfo
      raise TypeError, "IP_PKTINFO ancillary data expected" unless cmsg_is?(:IP, :PKTINFO) && data.bytesize == 12

      index, local, address = data.unpack("Ia4a4")
      [Addrinfo.ip(Names.ip_text(address)), index, Addrinfo.ip(Names.ip_text(local))]
    end

    def ipv6_pktinfo
      raise TypeError, "IPV6_PKTINFO ancillary data expected" unless cmsg_is?(:IPV6, :PKTINFO) && data.bytesize == 20

      address, index = data.unpack("a16I")
      [Addrinfo.ip(Names.ip_text(address)), index]
    end

    def timestamp
      unit = { "SCM_TIMESTAMP" => :usec, "SCM_TIMESTAMPNS" => :nsec }[Names.of(type, "SCM_")] if level == SOL_SOCKET && data.bytesize == 16
      unit ? Time.at(*data.unpack("qi"), unit) : raise(TypeError, "timestamp ancillary data expected")
    end

    def inspect
      names = Names.describe(family, level, type, "SCM_", %w[cmsg_level cmsg_type])
      "#<#{self.class}: #{names.join(" ")} #{shown(names.last) || data.dump}>"
    end

    private

    def received(keep)
      @ios = data.unpack("i*").map { |descriptor| adopt(IO.for_fd(descriptor)) }.freeze if keep && cmsg_is?(:SOCKET, :RIGHTS)
      self
    end

    def adopt(io) = io.stat.socket? ? Socket.for_fd(io.tap { io.autoclose = false }.fileno) : io
    def link(index) = Names.interfaces.rassoc(index)&.first || "ifindex:#{index}"

    def shown(name)
      case [name, data.bytesize]
      in ["RIGHTS", _] then data.unpack("i*").join(" ")
      in ["CREDENTIALS", 12] then format("pid=%d uid=%d gid=%d (ucred)", *data.unpack("iII"))
      in ["TIMESTAMP" | "TIMESTAMPNS", 16] then timestamp.strftime(name.end_with?("NS") ? "%F %T.%N" : "%F %T.%6N")
      in ["PKTINFO", 12]
        address, index, local = ip_pktinfo
        "#{address.ip_address} #{link(index)} spec_dst:#{local.ip_address}"
      in ["PKTINFO", 20] then "#{ipv6_pktinfo_addr.ip_address} #{link(ipv6_pktinfo_ifindex)}"
      in ["HOPLIMIT", 4] then int
      else nil
      end
    end
  end
end
