# frozen_string_literal: true

# A socket's address, with the type of socket that it is for. @parts is [family, host or path, port], which Go takes.
class Addrinfo
  LINUX = RUBY_PLATFORM.include?("linux") # elsewhere a sockaddr starts with its length
  PATH_SIZE = LINUX ? 108 : 104
  private_constant :LINUX, :PATH_SIZE

  class << self
    def unix(path, type = :STREAM)
      path = Names.text(path.respond_to?(:to_path) ? path.to_path : path)
      size = path.bytesize
      raise ArgumentError, "too long unix socket path (#{size} bytes given but #{PATH_SIZE} bytes max)" if size > PATH_SIZE
      raise ArgumentError, "path name contains null byte" if path.b.index("\0")&.positive?

      from([Socket::AF_UNIX, path.dup, 0], Names.type(type))
    end

    private

    def from(parts, ...) = allocate.__send__(:fill, parts, ...)
  end

  attr_reader :socktype, :protocol, :canonname

  def initialize(address, family = nil, type = nil, protocol = nil)
    family, type, protocol = Names.family(family || 0), Names.type(type || 0), Names.integer(protocol || 0)
    list = Array.try_convert(address)
    case list && Names.number(Names.text(list[0]), "address family", "AF_", "PF_")
    when nil then fill(unpack(Names.text(address)), type, protocol, family:)
    when Socket::AF_UNIX then fill(Addrinfo.unix(list[1]).parts, Socket::SOCK_STREAM)
    when Socket::AF_INET, Socket::AF_INET6
      family = Names.family(list[0]) if family.zero?
      flags = Socket::AI_NUMERICHOST | Socket::AI_NUMERICSERV
      found = Addrinfo.getaddrinfo(Names.text(list[3]), Names.integer(list[1]), family, type, protocol, flags)[0]
      fill(found.parts, type, protocol, name: (list[2] unless list[2] == found.ip_address))
    else raise SocketError, "unexpected address family"
    end
  end

  def afamily = @parts[0]
  def pfamily = @pfamily || afamily
  def unix? = afamily == Socket::AF_UNIX
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def ip? = ipv4? || ipv6?
  def ip_unpack = ip? ? [@parts[1].dup, @parts[2]] : raise(SocketError, "need IPv4 or IPv6 address")
  def ip_address = ip_unpack[0]
  def ip_port = ip_unpack[1]
  def unix_path = unix? ? @parts[1].dup : raise(SocketError, "need AF_UNIX address")
  def ipv4_loopback? = ipv4? && hex.start_with?("7f")
  def ipv4_private? = ipv4? && hex.start_with?("0a", "ac1", "c0a8")
  def ipv4_multicast? = ipv4? && hex.start_with?("e")
  def ipv6_to_ipv4 = (Addrinfo.ip(Names.ip_text(ip_bytes[12, 4])) if ipv6_v4mapped? || ipv6_v4compat?)
  def getnameinfo(flags = nil) = Socket.getnameinfo(self, (flags || 0) | (socktype == Socket::SOCK_DGRAM ? Socket::NI_DGRAM : 0))

  {
    unspecified: /\A0{32}/, loopback: /\A0{31}1/, multicast: /\Aff/, linklocal: /\Afe[89ab]/, sitelocal: /\Afe[c-f]/,
    unique_local: /\Af[cd]/, v4mapped: /\A0{20}ffff/, v4compat: /\A0{24}(?!0{7}[01])/, mc_nodelocal: /\Aff.1/, mc_linklocal: /\Aff.2/,
    mc_sitelocal: /\Aff.5/, mc_orglocal: /\Aff.8/, mc_global: /\Aff.e/
  }.each { |name, digits| define_method(:"ipv6_#{name}?") { ipv6? && digits.match?(hex) } }

  def inspect_sockaddr
    return inspect_path if unix?
    return afamily.zero? ? "empty-sockaddr" : "unknown address family #{afamily}" unless ip?
    return ip_address if ip_port.zero?

    ipv6? ? "[#{ip_address}]:#{ip_port}" : "#{ip_address}:#{ip_port}"
  end

  def inspect
    internet = [Socket::PF_INET, Socket::PF_INET6].include?(pfamily)
    usual = { Socket::SOCK_STREAM => Socket::IPPROTO_TCP, Socket::SOCK_DGRAM => Socket::IPPROTO_UDP }[socktype]
    kind = if internet && usual && [0, usual].include?(protocol) then [usual == Socket::IPPROTO_TCP ? "TCP" : "UDP"]
           else [named(socktype, "SOCK_"), named(protocol, "IPPROTO_")]
           end
    words = [inspect_sockaddr, (named(pfamily, "PF_") unless pfamily == afamily), *kind, canonname, ("(#{@name})" if @name)]
    "#<#{self.class}: #{words.compact.join(" ")}>"
  end

  def to_sockaddr
    return "".b if afamily.zero?

    body = if ipv4? then [ip_port, ip_bytes].pack("na4x8")
           elsif ipv6? then [ip_port, ip_bytes, scope].pack("nx4a16L")
           elsif unix? && @parts[1].match?(/\A[^\0]/) then [unix_path].pack("a#{PATH_SIZE}")
           else @parts[1].b
           end
    (LINUX ? [afamily].pack("S") : [body.bytesize + 2, afamily].pack("CC")) + body
  end
  alias to_s to_sockaddr

  def marshal_dump
    [Names.of(afamily, "AF_"), unix? ? unix_path : ip_unpack.map(&:to_s), Names.of(pfamily, "PF_"), named(socktype, "SOCK_") || 0,
     named(protocol, "IPPROTO_") || 0, canonname, @name]
  end

  def marshal_load((family, address, pfamily, type, protocol, canonname, name))
    raise TypeError, "already initialized socket address" if @parts

    family = Names.family(family)
    parts = family == Socket::AF_UNIX ? [family, address, 0] : [family, address[0], Integer(address[1])]
    fill(parts, Names.type(type), Names.number(protocol, "protocol", "IPPROTO_"), family: Names.family(pfamily), canonname:, name:)
  end

  def family_addrinfo(*args)
    raise ArgumentError, "no address specified" if args.empty?

    if args[0].is_a?(Addrinfo)
      raise ArgumentError, "too many arguments" if args.size > 1

      [args[0].pfamily, args[0].socktype] == [pfamily, socktype] ? args[0] : raise(ArgumentError, "Addrinfo type mismatch")
    elsif ip?
      raise ArgumentError, "IP address needs host and port but #{args.size} arguments given" unless args.size == 2

      Addrinfo.getaddrinfo(*args, pfamily, socktype, protocol)[0]
    else
      raise ArgumentError, "UNIX socket needs single path argument but #{args.size} arguments given" unless args.size == 1

      Addrinfo.unix(args[0])
    end
  end

  def connect(timeout: nil, &) = connect_internal(nil, timeout, &)
  def connect_from(*local, timeout: nil, &block) = connect_internal(family_addrinfo(*local), timeout, &block)
  def connect_to(*remote, timeout: nil, &block) = family_addrinfo(*remote).connect_internal(self, timeout, &block)
  def bind(&) = Names.lend(opened { |socket| claim(socket) }, &)
  def listen(backlog = Socket::SOMAXCONN, &) = Names.lend(opened { |socket| claim(socket) && socket.listen(backlog) }, &)

  protected

  attr_reader :parts

  def connect_internal(local, timeout = nil, &)
    socket = opened do |fresh|
      fresh.bind(local) if local
      fresh.__send__(:connect_socket, self, timeout)
    end
    Names.lend(socket, &)
  end

  private

  def ip_bytes = Names.ip_bytes(@parts[1])
  def hex = ip_bytes.unpack1("H*")
  def named(number, prefix) = (Names.of(number, prefix) || "#{prefix}#{number}" unless number.zero?)
  def scope = @parts[1][/%(.+)/, 1]&.then { |zone| zone.match?(/\A\d/) ? zone.to_i : Names.interfaces.assoc(zone)&.at(1) } || 0

  def fill(parts, type, protocol = 0, family: nil, canonname: nil, name: nil)
    @parts, @socktype, @protocol, @pfamily, @canonname, @name = parts.freeze, type, protocol, family, canonname, name
    self
  end

  def inspect_path
    path = unix_path
    return "empty-path-AF_UNIX-sockaddr" if path.empty?
    return "UNIX:#{path.unpack1("H*").scan(/../).join(":")}" if path.b.match?(/[^!-~]/)

    path.start_with?("/") ? path : "UNIX #{path}"
  end

  def claim(socket)
    socket.setsockopt(:SOCKET, :REUSEADDR, true) if ip?
    socket.bind(self)
  end

  def opened
    socket = unfinished = Socket.new(pfamily.zero? ? afamily : pfamily, socktype, protocol)
    socket.ipv6only! if ipv6? && !ipv6_v4mapped?
    yield socket
    unfinished = nil
    socket
  ensure
    unfinished&.close
  end

  def unpack(bytes)
    family = bytes.bytesize > 1 ? bytes.unpack1(LINUX ? "S" : "xC") : 0
    if family == Socket::AF_UNIX
      [family, (bytes.getbyte(2)&.zero? ? bytes.b[2..].sub(/\A\0+\z/, "") : bytes.unpack1("x2Z*")).force_encoding(Encoding::UTF_8), 0]
    elsif family == Socket::AF_INET && bytes.bytesize >= 8
      [family, Names.ip_text(bytes.byteslice(4, 4)), bytes.unpack1("x2n")]
    elsif family == Socket::AF_INET6 && bytes.bytesize >= 24
      port, ip, scope = bytes.unpack("x2nx4a16L")
      zone = "%#{Names.interfaces.rassoc(scope)&.first || scope}" if scope&.positive?
      [family, "#{Names.ip_text(ip)}#{zone}", port]
    else
      [Socket::AF_INET, Socket::AF_INET6].include?(family) ? raise(ArgumentError, "too short sockaddr") : [family, bytes.b[2..] || "", 0]
    end
  end
end
