# frozen_string_literal: true

# The classes that programs make sockets with.
class Socket
  class << self
    def pair(family = :UNIX, type = :STREAM, protocol = 0, &) = Names.lend(Names.pair(self, family, type, protocol), &)
    alias socketpair pair
  end

  def initialize(family, type = :STREAM, protocol = 0) = open_socket(Names.family(family), Names.type(type || :STREAM), protocol || 0)
  def bind(local) = bind_to(to_addrinfo(local))
  def connect(remote) = connect_socket(to_addrinfo(remote))
  def listen(backlog) = sys_listen(backlog)
  def ipv6only! = setsockopt(:IPV6, :V6ONLY, true)
  def accept = addressed(admit(Socket))
  def accept_nonblock(exception: true) = addressed(admit(Socket, wait: false)) || unready("accept(2)", exception)
  def sysaccept = addressed(admit_descriptor)
  def recvfrom(size, flags = 0, buffer = nil) = addressed(receive_data(size, flags, buffer))

  def recvfrom_nonblock(size, flags = 0, buffer = nil, exception: true)
    receive_now(size, flags, buffer, exception) { |*message| addressed(message) }
  end

  def connect_nonblock(remote, exception: true)
    remote = to_addrinfo(remote)
    sys_connect(remote.__send__(:parts), "connect(2) for #{remote.inspect_sockaddr}") ||
      (exception ? raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable)
  rescue Errno::EISCONN
    exception ? raise : 0
  end

  private

  def addressed(result) = result && [result[0], address_of_parts(result[1])]
end

class IPSocket < BasicSocket
  def self.getaddress(host) = Addrinfo.ip(host).ip_address

  def addr(reverse_lookup = nil) = listed_parts(sys_name(false), reverse_lookup)
  def peeraddr(reverse_lookup = nil) = listed_parts(sys_name(true), reverse_lookup)
  def recvfrom(size, flags = 0, buffer = nil) = receive_data(size, flags, buffer)&.then { |data, from| [data, listed_parts(from)] }
  def inspect = closed? ? super : "#<#{self.class}:fd #{fileno}, #{addr(false).values_at(0, 3, 1).join(", ")}>"

  private

  def listed_parts(parts, reverse_lookup = nil) = Names.listed(parts, Names.reverse?(reverse_lookup, do_not_reverse_lookup))
  def host_and_port(host, port) = "#{host.inspect} port #{port}"
end

class TCPSocket < IPSocket
  def self.gethostbyname(host)
    warn "TCPSocket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.", uplevel: 1
    Names.host_entry(host, &:ip_address)
  end

  def initialize(host, port, local_host = nil, local_port = nil, resolv_timeout: nil, connect_timeout: nil, open_timeout: nil,
                 fast_fallback: Socket.tcp_fast_fallback)
    limits = { resolv_timeout:, connect_timeout:, open_timeout:, fast_fallback: }
    dial_host(host, port, [local_host, local_port], host_and_port(host, port), **limits)
  rescue Socket::ResolutionError => e
    raise e, e.message.sub("getaddrinfo:", fast_fallback ? "getaddrinfo(3):" : "getaddrinfo:") # as CRuby's two ways word it
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port)
    first_working(Addrinfo.getaddrinfo(host, port || 0, nil, :STREAM, nil, Socket::AI_PASSIVE)) do |local|
      setsockopt(:SOCKET, :REUSEADDR, true)
      bind_to(local, host_and_port(host, port))
      sys_listen(Socket::SOMAXCONN)
    end
  end

  def listen(backlog) = sys_listen(backlog)
  def accept = admit(TCPSocket)[0]
  def accept_nonblock(exception: true) = admit(TCPSocket, wait: false)&.first || unready("accept(2)", exception)
  def sysaccept = admit_descriptor[0]
end

class UDPSocket < IPSocket
  def initialize(family = :INET) = open_socket(Names.family(family), Socket::SOCK_DGRAM)
  def bind(host, port) = bind_to(datagram_address(host, port), host_and_port(host, port))
  def connect(host, port) = connect_socket(datagram_address(host, port), nil, host_and_port(host, port))

  def send(message, flags = 0, *to)
    to.size == 2 ? send_data(true, message, flags, datagram_address(*to), "sendto(2) for #{host_and_port(*to)}") : super
  end

  def recvfrom_nonblock(size, flags = 0, buffer = nil, exception: true)
    receive_now(size, flags, buffer, exception) { |data, from| [data, listed_parts(from)] }
  end

  private

  def datagram_address(host, port) = Addrinfo.getaddrinfo(host, port || 0, sys_name(false)[0], :DGRAM)[0]
end

class UNIXSocket < BasicSocket
  def self.pair(type = :STREAM, protocol = 0, &) = Names.lend(Names.pair(self, :UNIX, type, protocol), &)
  singleton_class.alias_method :socketpair, :pair

  def initialize(path) = first_working([Addrinfo.unix(path)]) { |remote| connect_socket(remote, nil, remote.unix_path) }
  def path = sys_name(false)[1]
  def addr = ["AF_UNIX", path]
  def peeraddr = ["AF_UNIX", sys_name(true)[1]]
  def recvfrom(size, flags = 0, buffer = nil) = receive_data(size, flags, buffer)&.then { |data, from| [data, ["AF_UNIX", from[1]]] }

  def send_io(io)
    descriptor = io.respond_to?(:fileno) ? io.fileno : Integer.try_convert(io) or raise TypeError, "neither IO nor file descriptor"
    sendmsg("\0", 0, nil, [:SOCKET, :RIGHTS, [descriptor].pack("i")])
    nil
  end

  def recv_io(kind = IO, mode = nil)
    *, controls = until_ready(false) { sys_receive(1, 0, 256, true, "recvmsg(2)") }
    descriptor, *surplus = controls.select { |level, type| [level, type] == [Socket::SOL_SOCKET, Socket::SCM_RIGHTS] }
                                   .flat_map { |*, data| data.unpack("i*") }
    surplus.each { |extra| IO.for_fd(extra).close }
    raise SocketError, "file descriptor was not passed" unless descriptor

    kind ? kind.for_fd(descriptor, *mode) : descriptor
  end

  private

  def prepare_socket = super && sys_set_path(path)
end

class UNIXServer < UNIXSocket
  def initialize(path)
    first_working([Addrinfo.unix(path)]) do |local|
      sys_bind(local.__send__(:parts), "connect(2) for #{local.unix_path}") # CRuby's message
      sys_set_path(local.unix_path)
      sys_listen(Socket::SOMAXCONN)
    end
  end

  def listen(backlog) = sys_listen(backlog)
  def accept = admit(UNIXSocket)[0]
  def accept_nonblock(exception: true) = admit(UNIXSocket, wait: false)&.first || unready("accept(2)", exception)
  def sysaccept = admit_descriptor[0]
end
