# frozen_string_literal: true

class Socket
  # The numbers that the system's headers do not give. Those of the resolver are garv's own, and the same as glibc's.
  module Constants
    {
      AI_PASSIVE: 1, AI_CANONNAME: 2, AI_NUMERICHOST: 4, AI_V4MAPPED: 8, AI_ALL: 16, AI_ADDRCONFIG: 32, AI_NUMERICSERV: 1024,
      NI_NUMERICHOST: 1, NI_NUMERICSERV: 2, NI_NOFQDN: 4, NI_NAMEREQD: 8, NI_DGRAM: 16, NI_MAXHOST: 1025, NI_MAXSERV: 32,
      EAI_BADFLAGS: -1, EAI_NONAME: -2, EAI_AGAIN: -3, EAI_FAIL: -4, EAI_NODATA: -5, EAI_FAMILY: -6, EAI_SOCKTYPE: -7, EAI_SERVICE: -8,
      EAI_ADDRFAMILY: -9, EAI_MEMORY: -10, EAI_SYSTEM: -11, EAI_OVERFLOW: -12,
      INADDR_ANY: 0, INADDR_LOOPBACK: 0x7f000001, INADDR_BROADCAST: 0xffffffff, INADDR_NONE: 0xffffffff, INADDR_UNSPEC_GROUP: 0xe0000000,
      INADDR_ALLHOSTS_GROUP: 0xe0000001, INADDR_MAX_LOCAL_GROUP: 0xe00000ff, INET_ADDRSTRLEN: 16, INET6_ADDRSTRLEN: 46, IF_NAMESIZE: 16,
      IPPORT_RESERVED: 1024, IPPORT_USERRESERVED: 5000
    }.each { |name, value| const_set(name, value) }
    constants.grep(/\AAF_/).each { |name| const_set("P#{name[1..]}", const_get(name)) }
  end
  Constants.constants.each { |name| const_set(name, Constants.const_get(name)) }

  # Turns :INET, "AF_INET" and the like into numbers, and back.
  module Names
    OPTIONS = {
      SOL_SOCKET => ["SO_", "socket level"], IPPROTO_IP => ["IP_", "IP level"], IPPROTO_IPV6 => ["IPV6_", "IPv6 level"],
      IPPROTO_TCP => ["TCP_", "TCP level"], IPPROTO_UDP => ["UDP_", "UDP level"]
    }.freeze

    class << self
      def family(value) = number(value, "socket domain", "AF_", "PF_")
      def type(value) = number(value, "socket type", "SOCK_")
      def level(value) = number(value, "protocol level", "SOL_", "IPPROTO_")
      def integer(value) = Integer.try_convert(value) || raise(TypeError, "no implicit conversion of #{value.class} into Integer")
      def text(value) = String.try_convert(value) || String.new(value)

      def option(level, value)
        prefix, title = OPTIONS[level]
        prefix ? number(value, "#{title} option name", prefix) : integer(value)
      end

      def control(level, value) = level == SOL_SOCKET ? number(value, "UNIX control message", "SCM_") : option(level, value)

      def number(value, title, *prefixes)
        return value if value.is_a?(Integer)

        name = value.is_a?(Symbol) ? value.name : String.try_convert(value) or return integer(value)
        prefixes.each do |prefix|
          full = name.start_with?(prefix) ? name : "#{prefix}#{name}"
          return Constants.const_get(full) if full.match?(/\A\w+\z/) && Constants.const_defined?(full, false)
        end
        raise SocketError, "unknown #{title}: #{name}"
      end

      # Where two constants share a number, the shorter name is the usual one.
      def of(number, prefix)
        names = Constants.constants.select { |name| name.start_with?(prefix) && Constants.const_get(name) == number }
        names.reject { |name| name.match?(/_(?:DEFAULT|PMTUDISC|MAX)_|_TYPE_0/) }.min_by(&:size)&.name
      end

      # How Option and AncillaryData show a family, a level and a name in it.
      def describe(family, level, name, socket_prefix, titles)
        prefix = level == SOL_SOCKET ? socket_prefix : (OPTIONS.dig(level, 0) if [AF_INET, AF_INET6].include?(family))
        layer = level == SOL_SOCKET ? "SOCKET" : prefix&.chop
        [of(family, "AF_")&.delete_prefix("AF_") || "family:#{family}", layer || "#{titles[0]}:#{level}",
         (prefix && of(name, prefix)&.delete_prefix(prefix)) || "#{titles[1]}:#{name}"]
      end

      def sized(data, size, type)
        data.bytesize == size ? data : raise(TypeError, "size differ.  expected as sizeof(#{type})=#{size} but #{data.bytesize}")
      end

      def pair(kind, domain, style, protocol)
        ends = [kind.allocate, kind.allocate]
        ends[0].__send__(:sys_socketpair, ends[1], family(domain), type(style || :STREAM), protocol || 0)
        ends.each { |socket| socket.__send__(:prepare_socket) }
      end

      # What every method that takes a block does with its sockets.
      def lend(sockets)
        block_given? ? yield(sockets) : sockets
      ensure
        [sockets].flatten.each(&:close) if block_given?
      end
    end
  end
end

class Addrinfo; end
[BasicSocket, Addrinfo].each { |owner| owner.const_set(:Names, Socket::Names) }
[BasicSocket, Addrinfo, Socket].each { |owner| owner.private_constant :Names }
