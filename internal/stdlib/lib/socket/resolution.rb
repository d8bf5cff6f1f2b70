# frozen_string_literal: true

# getaddrinfo(3), getnameinfo(3) and their older relatives, over Go's resolver.
class Socket
  class ResolutionError < SocketError
    attr_reader :error_code
  end

  # One question about a host and a service.
  class Query
    MESSAGES = {
      EAI_NONAME => "Name or service not known", EAI_AGAIN => "Temporary failure in name resolution",
      EAI_FAMILY => "ai_family not supported", EAI_SOCKTYPE => "ai_socktype not supported",
      EAI_SERVICE => "Servname not supported for ai_socktype", EAI_ADDRFAMILY => "Address family for hostname not supported"
    }.freeze
    KINDS = [[SOCK_STREAM, IPPROTO_TCP, "tcp"], [SOCK_DGRAM, IPPROTO_UDP, "udp"], [SOCK_RAW, nil, nil]].freeze

    def self.refuse(code, call = "getaddrinfo")
      error = ResolutionError.new("#{call}: #{MESSAGES[code]}")
      error.instance_variable_set(:@error_code, code)
      raise error
    end

    def initialize(host, service, family, flags, timeout)
      @host = host.is_a?(Integer) ? [host].pack("N").bytes.join(".") : host && Names.text(host)
      @service = service.is_a?(Integer) ? service.to_s : service && Names.text(service)
      @family, @flags, @timeout = family, flags, timeout
      raise ArgumentError, "string contains null byte" if @host&.include?("\0") || @service&.include?("\0")
    end

    def addresses(type, protocol)
      Query.refuse(EAI_NONAME) unless @host || @service
      Query.refuse(EAI_FAMILY) unless [0, AF_INET, AF_INET6].include?(@family)
      ports = services(type, protocol)
      canonname = (Array(Names.lookup(:canonical, @host, @timeout)).grep(String)[0] || @host) if flag?(AI_CANONNAME) && named?
      ips.product(ports).map do |ip, (kind, number, port)|
        parts = [ip.include?(":") ? AF_INET6 : AF_INET, ip, port]
        name = "#{@host unless @host == ip}#{":#{@service}" if @service&.match?(/\D/)}" if (@host && @host != ip) || @service&.match?(/\D/)
        Addrinfo.__send__(:from, parts, kind, number, canonname:, name:).tap { canonname = nil }
      end
    end

    private

    def flag?(bit) = @flags.anybits?(bit)
    def named? = @host && !literal

    # The type, protocol and port of each kind of socket that has the service.
    def services(type, protocol)
      kinds = KINDS.select { |kind, number| [0, kind].include?(type) && (number.nil? || [0, number].include?(protocol)) }
      kinds = [[type, nil, nil]] if type == SOCK_SEQPACKET
      Query.refuse(EAI_SOCKTYPE) if kinds.empty?
      numeric = @service.nil? || @service.match?(/\A\d*\z/)
      Query.refuse(EAI_NONAME) if flag?(AI_NUMERICSERV) && !numeric
      found = kinds.map do |kind, number, name|
        [kind, number || protocol, numeric ? @service.to_i : name && Names.service_port(@service, name)]
      end
      found.select { |*, port| port&.between?(0, 65_535) }.tap { |known| Query.refuse(EAI_SERVICE) if known.empty? }
    end

    def ips
      all = if @host.nil? then flag?(AI_PASSIVE) ? %w[0.0.0.0 ::] : %w[::1 127.0.0.1]
            else [*literal || lookup]
            end
      six, four = all.partition { |ip| ip.include?(":") }
      six += four.map { |ip| "::ffff:#{ip}" } if @family == AF_INET6 && flag?(AI_V4MAPPED) && (six.empty? || flag?(AI_ALL))
      chosen = { 0 => all, AF_INET => four, AF_INET6 => six }[@family]
      chosen = configured(chosen) if flag?(AI_ADDRCONFIG) && @family.zero?
      chosen.empty? ? Query.refuse(named? ? EAI_NONAME : EAI_ADDRFAMILY) : chosen
    end

    # Leaves out a family in which this machine has only a loopback address, unless that is true of both.
    def configured(ips)
      families = Socket.ip_address_list.reject { |own| own.ipv4_loopback? || own.ipv6_loopback? }.map(&:ipv6?).uniq
      families.size == 1 ? ips.select { |ip| ip.include?(":") == families[0] } : ips
    end

    def literal
      return "0.0.0.0" if @host.empty? || @host == "<any>"
      return "255.255.255.255" if @host == "<broadcast>"

      bytes = Names.ip_bytes(@host)
      bytes ? "#{Names.ip_text(bytes)}#{@host[/%.+/]}" : short_ipv4
    end

    # inet_aton(3) takes octal and hexadecimal numbers, and the last fills the bytes that are left: 127.1 is 127.0.0.1.
    def short_ipv4
      return unless @host.match?(/\A(?<number>0[xX]\h+|0[0-7]*|[1-9]\d*)(?:\.\g<number>){0,3}\z/)

      *leading, last = @host.split(".").map { |number| Integer(number) }
      room = 4 - leading.size
      [*leading, *[last].pack("N").bytes.last(room)].join(".") if leading.all?(0..255) && last < 256**room
    end

    def lookup
      return [] if flag?(AI_NUMERICHOST)

      scheduler = Fiber.current_scheduler
      found = scheduler.respond_to?(:address_resolve) ? scheduler.address_resolve(@host) : Names.lookup(:addresses, @host, @timeout)
      raise IO::TimeoutError, "user specified timeout for #{@host}:#{@service}" if found == :timeout

      found == :again ? Query.refuse(EAI_AGAIN) : Array(found)
    end
  end
  Addrinfo.const_set(:Query, Query)
  [self, Addrinfo].each { |owner| owner.private_constant :Query }

  class << self
    def gethostname = Names.hostname
    def sockaddr_in(port, host) = Addrinfo.getaddrinfo(host, port || 0, host ? nil : :INET, :STREAM)[0].to_sockaddr
    def sockaddr_un(path) = Addrinfo.unix(path).to_sockaddr
    alias pack_sockaddr_in sockaddr_in
    alias pack_sockaddr_un sockaddr_un

    def unpack_sockaddr_in(bytes)
      address = unpacked(bytes)
      address.ip? ? address.ip_unpack.reverse : raise(ArgumentError, "not an AF_INET/AF_INET6 sockaddr")
    end

    def unpack_sockaddr_un(bytes)
      address = unpacked(bytes)
      address.unix? ? address.unix_path : raise(ArgumentError, "not an AF_UNIX sockaddr")
    end

    def getservbyname(name, protocol = nil)
      Names.service_port(name, protocol || "tcp") or raise SocketError, "no such service #{name}/#{protocol || "tcp"}"
    end

    def getservbyport(port, protocol = nil)
      raise RangeError, "integer #{port} too #{port.negative? ? "small" : "big"} to convert into 'int16_t'" unless port.between?(0, 65_535)

      Names.service_name(port, protocol || "tcp") or raise SocketError, "no such service for port #{port}/#{protocol || "tcp"}"
    end

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, reverse_lookup = nil)
      reverse = Names.reverse?(reverse_lookup, do_not_reverse_lookup)
      Addrinfo.getaddrinfo(host, service, family, type, protocol, flags).map do |address|
        row = Names.listed(address.__send__(:parts), reverse)
        row[2] = address.canonname || row[2]
        [*row, address.afamily, address.socktype, address.protocol]
      end
    end

    def getnameinfo(address, flags = nil)
      flags ||= 0
      address = Addrinfo.getaddrinfo(address[3] || address[2], address[1] || 0, address[0], :STREAM)[0] if address.is_a?(Array)
      address = unpacked(address)
      Query.refuse(EAI_FAMILY, "getnameinfo") unless address.ip?
      ip, port = address.ip_unpack
      name = Names.host_of(ip) unless flags.anybits?(NI_NUMERICHOST)
      Query.refuse(EAI_NONAME, "getnameinfo") if !name && flags.anybits?(NI_NAMEREQD)
      name = name&.delete_suffix(gethostname[/\..*/].to_s) if flags.anybits?(NI_NOFQDN)
      service = Names.service_name(port, flags.anybits?(NI_DGRAM) ? "udp" : "tcp") unless flags.anybits?(NI_NUMERICSERV)
      [name || ip, service || port.to_s]
    end

    def gethostbyname(host)
      warn "Socket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.", uplevel: 1
      Names.host_entry(host) { |address| Names.ip_bytes(address.ip_address) }
    end

    def gethostbyaddr(bytes, family = nil)
      warn "Socket.gethostbyaddr is deprecated; use Addrinfo#getnameinfo instead.", uplevel: 1
      actual = { 4 => AF_INET, 16 => AF_INET6 }[bytes.bytesize]
      names = Names.lookup(:names, Names.ip_text(bytes), nil) if actual && actual == Names.family(family || actual)
      names.is_a?(Array) && names.any? ? [names[0], names.drop(1), actual, bytes.b] : raise(SocketError, "host not found")
    end

    private

    def unpacked(address)
      return address if address.is_a?(Addrinfo)

      Names.text(address).bytesize < 2 ? raise(ArgumentError, "too short sockaddr") : Addrinfo.new(address)
    end
  end

  class << Names
    def host_of(ip) = Array(lookup(:names, ip, nil)).grep(String).first

    # An address as IPSocket#addr gives it.
    def listed((family, ip, port), reverse)
      return ["AF_UNIX", ip] if family == AF_UNIX

      [family == AF_INET ? "AF_INET" : "AF_INET6", port, (host_of(ip) if reverse) || ip.dup, ip.dup] unless family.zero?
    end

    def reverse?(choice, never)
      return !never if choice.nil?

      { true => true, hostname: true, false => false, numeric: false }.fetch(choice) do
        raise ArgumentError, "invalid reverse_lookup flag: #{choice.inspect}"
      end
    end

    def host_entry(host, &)
      found = Addrinfo.getaddrinfo(host, nil, nil, :STREAM, nil, AI_CANONNAME)
      family = found[0].afamily
      [found[0].canonname || found[0].ip_address, [], family, *found.select { |address| address.afamily == family }.map(&)]
    end
  end
end

class Addrinfo
  class << self
    def ip(host)
      found = getaddrinfo(host, host ? nil : 0)[0]
      from(found.__send__(:parts), 0, name: found.instance_variable_get(:@name))
    end

    def tcp(host, port) = getaddrinfo(host, port, nil, :STREAM)[0]
    def udp(host, port) = getaddrinfo(host, port, nil, :DGRAM)[0]
    def foreach(*args, timeout: nil, &block) = getaddrinfo(*args, timeout:).each(&block)

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      query = Query.new(host, service, Names.family(family || 0), Names.integer(flags || 0), timeout)
      query.addresses(Names.type(type || 0), Names.integer(protocol || 0))
    end
  end
end
