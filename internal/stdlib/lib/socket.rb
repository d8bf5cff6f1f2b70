# frozen_string_literal: true

# TCP, UDP and Unix sockets. The sys_ methods are in Go, and return nil where they would have to wait.
class SocketError < StandardError; end

class Socket
  class ResolutionError < SocketError; end

  module Constants
    AF_LOCAL = PF_LOCAL = PF_UNIX = AF_UNIX
    PF_INET = AF_INET
    PF_INET6 = AF_INET6
    PF_UNSPEC = AF_UNSPEC
    SOL_TCP = IPPROTO_TCP
    AI_PASSIVE = 1
    INADDR_ANY = 0
  end
  Constants.constants.each { |name| const_set(name, Constants.const_get(name)) }

  module Names
    # The number of a constant that may be given as :INET, "AF_INET" or a number.
    def self.number(value, *prefixes)
      return value.to_i unless value.is_a?(Symbol) || value.is_a?(String)

      name = ["", *prefixes].map { |prefix| "#{prefix}#{value}".to_sym }.find { |full| Constants.constants.include?(full) }
      name ? Constants.const_get(name) : raise(SocketError, "unknown socket constant: #{value}")
    end

    def self.option(level, name) = [number(level, "SOL_", "IPPROTO_"), number(name, "SO_", "TCP_", "IP_", "IPV6_")]
  end

  # The value of a socket option.
  class Option
    attr_reader :family, :level, :optname, :data

    def self.int(family, level, name, value) = new(family, level, name, [value].pack("i"))
    def self.bool(family, level, name, value) = int(family, level, name, value ? 1 : 0)
    def self.linger(on, seconds) = new(:UNSPEC, :SOCKET, :LINGER, [on && on != 0 ? 1 : 0, seconds].pack("ii"))

    def initialize(family, level, name, data)
      @family = Names.number(family, "AF_")
      @level, @optname = Names.option(level, name)
      @data = data
    end

    def int = data.unpack1("i")
    def bool = int != 0
    def unpack(format) = data.unpack(format)
    alias to_s data
  end
end

require "socket/addrinfo"

class BasicSocket
  class << self
    attr_writer :do_not_reverse_lookup

    def do_not_reverse_lookup = true
    def for_fd(descriptor) = allocate.__send__(:sys_adopt, descriptor).binmode
  end

  attr_writer :do_not_reverse_lookup

  def do_not_reverse_lookup = true
  def local_address = address(sys_name(false))
  def remote_address = address(sys_name(true))
  def getsockname = local_address.to_sockaddr
  def getpeername = remote_address.to_sockaddr
  def shutdown(how = :RDWR) = sys_shutdown(Socket::Names.number(how, "SHUT_"))
  def close_read = close_half(Socket::SHUT_RD)
  def close_write = close_half(Socket::SHUT_WR)
  def getsockopt(level, name) = Socket::Option.int(sys_name(false)[0], level, name, sys_getsockopt(*Socket::Names.option(level, name)))

  def connect_address
    family, host, port = sys_name(false)
    address([family, { "0.0.0.0" => "127.0.0.1", "::" => "::1" }.fetch(host, host), port])
  end

  def setsockopt(level, name = nil, value = nil)
    level, name, value = level.level, level.optname, level.data if level.is_a?(Socket::Option)
    value = { true => 1, false => 0 }.fetch(value, value)
    sys_setsockopt(*Socket::Names.option(level, name), value.is_a?(Integer) ? [value].pack("i") : value)
  end

  def send(message, flags = 0, to = nil)
    flush
    persist(:wait_writable) { sys_sendto(message, flags, to && Addrinfo.coerce(to).parts) }
  end

  def recv(size, flags = 0, buffer = nil) = receive(size, flags, buffer)&.first

  def recv_nonblock(size, flags = 0, buffer = nil, exception: true)
    wait_readable(0) ? recv(size, flags, buffer) : unready("recvfrom(2)", exception)
  end

  private

  def address(parts) = parts && Addrinfo.from(parts, sys_getsockopt(Socket::SOL_SOCKET, Socket::SO_TYPE))
  def create(family, type, protocol = 0) = sys_socket(family, type, protocol).binmode
  def unready(call, exception) = exception ? raise(IO::EAGAINWaitReadable, "#{call} would block") : :wait_readable
  def bind_to(local) = sys_bind(local.parts, "bind(2) for #{local.mention}")

  def persist(wait)
    until (result = yield)
      __send__(wait) or raise IO::TimeoutError, "Blocking operation timed out!"
    end
    result
  end

  # The data and its sender, or nil at the end of a stream.
  def receive(size, flags, buffer = nil)
    flags = flags.to_i
    data, from = persist(:wait_readable) do
      sys_recvfrom(size, flags) || (raise Errno::EAGAIN, "recvfrom(2)" if flags.anybits?(Socket::MSG_DONTWAIT))
    end
    return if data.empty? && size.positive? && local_address.socktype == Socket::SOCK_STREAM

    [buffer ? buffer.replace(data) : data, address(from)]
  end

  def close_half(how)
    (@closed_halves ||= {})[how] = true
    begin
      sys_shutdown(how)
    rescue Errno::ENOTCONN
      nil # the peer has closed it already
    end
    close if @closed_halves.size == 2
  end

  def connect_to(remote, limit = nil)
    call = "connect(2) for #{remote.mention}"
    sleep 0.01 while (done = sys_connect(remote.parts, call)).nil? # a Unix server's queue is full
    return done if done

    wait_writable(limit) or raise IO::TimeoutError, "user specified timeout for #{remote.inspect_sockaddr}"
    code = sys_getsockopt(Socket::SOL_SOCKET, Socket::SO_ERROR)
    code.zero? ? 0 : raise(SystemCallError.new(call, code))
  end

  # Opens the socket for each address in turn, until the block succeeds with one.
  def first_working(addresses)
    addresses.each do |candidate|
      opened = create(candidate.afamily, candidate.socktype)
      yield candidate
      opened = nil
      break
    rescue SystemCallError, IO::TimeoutError
      raise if candidate.equal?(addresses.last)
    ensure
      opened&.close
    end
    self
  end

  def dial(host, port, local_host, local_port, limit)
    first_working(Addrinfo.getaddrinfo(host, port, nil, :STREAM)) do |remote|
      bind_to(Addrinfo.getaddrinfo(local_host, local_port, remote.afamily, :STREAM, nil, Socket::AI_PASSIVE)[0]) if local_host || local_port
      connect_to(remote, limit)
    end
  end

  def serve(addresses)
    first_working(addresses) do |local|
      setsockopt(:SOCKET, :REUSEADDR, true) if local.ip?
      bind_to(local)
      sys_listen(Socket::SOMAXCONN)
    end
  end

  # A socket of kind for the next client, and the client's address.
  def admit(kind, wait: true)
    client = kind.allocate
    from = wait ? persist(:wait_readable) { sys_accept(client) } : sys_accept(client)
    [client.binmode, address(from)] if from
  end
end

require "socket/kinds"
