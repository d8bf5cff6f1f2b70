# frozen_string_literal: true

# A socket's address, with the type of socket that it is for.
class Addrinfo
  FAMILIES = { Socket::AF_INET => "AF_INET", Socket::AF_INET6 => "AF_INET6", Socket::AF_UNIX => "AF_UNIX" }.freeze
  PROTOCOLS = { Socket::SOCK_STREAM => Socket::IPPROTO_TCP, Socket::SOCK_DGRAM => Socket::IPPROTO_UDP }.freeze
  LINUX = RUBY_PLATFORM.include?("linux") # elsewhere a sockaddr starts with its length
  PATH_SIZE = LINUX ? 108 : 104
  private_constant :FAMILIES, :PROTOCOLS, :LINUX, :PATH_SIZE

  class << self
    def from(parts, type, protocol = 0) = allocate.tap { |address| address.__send__(:fill, parts, type, protocol) }
    def coerce(address) = address.is_a?(Addrinfo) ? address : new(address)
    def ip(host) = from(getaddrinfo(host, 0)[0].parts, 0)
    def tcp(host, port) = getaddrinfo(host, port, nil, :STREAM)[0]
    def udp(host, port) = getaddrinfo(host, port, nil, :DGRAM)[0]
    def foreach(*, **, &) = getaddrinfo(*, **).each(&)

    def unix(path, type = :STREAM)
      path = File.path(path)
      size = path.bytesize
      raise ArgumentError, "too long unix socket path (#{size} bytes given but #{PATH_SIZE} bytes max)" if size > PATH_SIZE

      from([Socket::AF_UNIX, path, 0], Socket::Names.number(type, "SOCK_"))
    end

    def getaddrinfo(host, service, family = nil, type = nil, _protocol = nil, flags = nil, **)
      family = Socket::Names.number(family, "AF_")
      type = Socket::Names.number(type, "SOCK_")
      port = service.to_s.match?(/\A\d*\z/) ? service.to_i : Socket::Names.service(service.to_s)
      raise Socket::ResolutionError, "getaddrinfo: Servname not supported for ai_socktype" unless port&.between?(0, 65_535)

      found = hosts(host, flags.to_i).flat_map do |ip|
        parts = [ip.include?(":") ? Socket::AF_INET6 : Socket::AF_INET, ip, port]
        (type.zero? ? PROTOCOLS.keys : [type]).map { |kind| from(parts, kind, PROTOCOLS.fetch(kind, 0)) }
      end
      found.select! { |address| address.afamily == family } unless family.zero?
      found.empty? ? raise(Socket::ResolutionError, "getaddrinfo(3): Name or service not known") : found
    end

    private

    def hosts(host, flags)
      case host
      when nil then flags.anybits?(Socket::AI_PASSIVE) ? %w[0.0.0.0 ::] : %w[127.0.0.1 ::1]
      when "", "<any>" then %w[0.0.0.0]
      when "<broadcast>" then %w[255.255.255.255]
      else (bytes = Socket::Names.ip_bytes(host)) ? [Socket::Names.ip_text(bytes)] : Socket::Names.lookup(host)
      end
    end
  end

  attr_reader :socktype, :protocol, :parts

  def initialize(address, _family = nil, type = 0, protocol = 0)
    parts =
      if !address.is_a?(Array) then unpack(address.to_str)
      elsif address[0] == "AF_UNIX" then [Socket::AF_UNIX, address[1], 0]
      else Addrinfo.tcp(address[3], address[1]).parts
      end
    fill(parts, Socket::Names.number(type, "SOCK_"), protocol.to_i)
  end

  def afamily = parts[0]
  alias pfamily afamily
  def canonname = nil
  def unix? = afamily == Socket::AF_UNIX
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def ip? = ipv4? || ipv6?
  def ip_unpack = ip? ? parts.drop(1) : raise(SocketError, "need IPv4 or IPv6 address")
  def ip_address = ip_unpack[0]
  def ip_port = ip_unpack[1]
  def unix_path = unix? ? parts[1] : raise(SocketError, "need AF_UNIX address")
  def ipv4_loopback? = ipv4? && ip_address.start_with?("127.")
  def ipv4_private? = ipv4? && ip_address.match?(/\A(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\./)
  def ipv4_multicast? = ipv4? && ip_address.to_i.between?(224, 239)
  def ipv6_loopback? = ipv6? && ip_address == "::1"
  def ipv6_linklocal? = ipv6? && ip_address.match?(/\Afe[89ab]\h:/)
  def to_a = unix? ? ["AF_UNIX", unix_path] : [FAMILIES[afamily], ip_port, ip_address, ip_address]
  def mention = unix? ? unix_path : "#{ip_address.inspect} port #{ip_port}"

  def inspect_sockaddr
    return unix_path.start_with?("/") ? unix_path : "UNIX #{unix_path}" if unix?
    return ip_address if ip_port.zero?

    ipv6? ? "[#{ip_address}]:#{ip_port}" : "#{ip_address}:#{ip_port}"
  end

  def inspect
    kinds = ip? ? %w[TCP UDP] : %w[SOCK_STREAM SOCK_DGRAM]
    "#<Addrinfo: #{[inspect_sockaddr, *PROTOCOLS.keys.zip(kinds).to_h[socktype]].join(' ')}>"
  end

  def to_sockaddr
    body = unix? ? [unix_path].pack("a#{PATH_SIZE}") : [ip_port, Socket::Names.ip_bytes(ip_address)].pack(ipv4? ? "na4x8" : "nx4a16x4")
    (LINUX ? [afamily].pack("S") : [body.bytesize + 2, afamily].pack("CC")) + body
  end
  alias to_s to_sockaddr

  def connect(timeout: nil, &) = opened(->(socket) { socket.__send__(:connect_to, self, timeout) }, &)
  def bind(&) = opened(->(socket) { socket.bind(self) }, &)

  def listen(backlog = Socket::SOMAXCONN, &)
    opened(->(socket) { socket.setsockopt(:SOCKET, :REUSEADDR, true) && socket.bind(self) && socket.listen(backlog) }, &)
  end

  private

  def fill(parts, type, protocol)
    @parts = parts.freeze
    @socktype = type
    @protocol = protocol
  end

  def opened(prepare, &)
    socket = Socket.allocate
    socket.__send__(:first_working, [self]) { prepare.call(socket) }
    Socket.__send__(:lend, socket, &)
  end

  def unpack(bytes)
    family = bytes.bytesize > 1 && bytes.unpack1(LINUX ? "S" : "xC")
    return [family, bytes.unpack1("x2Z*"), 0] if family == Socket::AF_UNIX
    raise ArgumentError, "not a socket address" unless FAMILIES[family] && bytes.bytesize >= (family == Socket::AF_INET ? 8 : 24)

    port, ip = bytes.unpack(family == Socket::AF_INET ? "x2na4" : "x2nx4a16")
    [family, Socket::Names.ip_text(ip), port]
  end
end
