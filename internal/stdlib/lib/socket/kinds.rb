# frozen_string_literal: true

# The classes that programs make sockets with.
class Socket
  class << self
    def gethostname = (require "etc"; Etc.uname[:nodename])
    def getservbyname(name, protocol = "tcp") = Names.service(name) || raise(SocketError, "no such service #{name}/#{protocol}")
    def getaddrinfo(*args) = Addrinfo.getaddrinfo(*args.first(6)).map { |a| [*a.to_a, a.afamily, a.socktype, a.protocol] }
    def sockaddr_in(port, host) = Addrinfo.tcp(host, port).to_sockaddr
    def sockaddr_un(path) = Addrinfo.unix(path).to_sockaddr
    def unpack_sockaddr_in(address) = Addrinfo.coerce(address).ip_unpack.reverse
    def unpack_sockaddr_un(address) = Addrinfo.coerce(address).unix_path
    alias pack_sockaddr_in sockaddr_in
    alias pack_sockaddr_un sockaddr_un

    def pair(_family = :UNIX, type = :STREAM, _protocol = 0) = Names.pair(self, type)
    alias socketpair pair

    def tcp(host, port, local_host = nil, local_port = nil, connect_timeout: nil, open_timeout: nil, **, &)
      lend(allocate.__send__(:dial, host, port, local_host, local_port, connect_timeout || open_timeout), &)
    end

    def unix(path, &) = lend(Addrinfo.unix(path).connect, &)
    def unix_server_socket(path, &) = lend(Addrinfo.unix(path).listen, &)

    def tcp_server_sockets(host = nil, port, &block)
      lend(Addrinfo.getaddrinfo(host, port, nil, :STREAM, nil, AI_PASSIVE)[0].listen, &(block && ->(server) { yield [server] }))
        .then { |result| block ? result : [result] }
    end

    def tcp_server_loop(host = nil, port) = tcp_server_sockets(host, port) { |(server)| loop { yield(*server.accept) } }

    private

    def lend(socket)
      block_given? ? yield(socket) : socket
    ensure
      socket.close if block_given?
    end
  end

  def Names.pair(kind, type)
    one, other = kind.allocate, kind.allocate
    one.__send__(:sys_socketpair, other, number(type, "SOCK_"))
    [one.binmode, other.binmode]
  end

  def initialize(family, type = :STREAM, protocol = 0) = create(Names.number(family, "AF_"), Names.number(type, "SOCK_"), protocol.to_i)
  def bind(local) = bind_to(Addrinfo.coerce(local))
  def connect(remote) = connect_to(Addrinfo.coerce(remote))
  def listen(backlog) = sys_listen(backlog)
  def accept = admit(Socket)
  def accept_nonblock(exception: true) = admit(Socket, wait: false) || unready("accept(2)", exception)
  def recvfrom(size, flags = 0) = receive(size, flags)

  def connect_nonblock(remote, exception: true)
    remote = Addrinfo.coerce(remote)
    sys_connect(remote.parts, "connect(2) for #{remote.inspect_sockaddr}") ||
      (exception ? raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable)
  rescue Errno::EISCONN
    exception ? raise : 0
  end
end

class IPSocket < BasicSocket
  def self.getaddress(host) = Addrinfo.ip(host).ip_address

  def addr(_reverse_lookup = nil) = local_address.to_a
  def peeraddr(_reverse_lookup = nil) = remote_address.to_a
  def recvfrom(size, flags = 0) = receive(size, flags)&.then { |data, from| [data, from&.to_a] }
  def inspect = closed? ? super : "#<#{self.class}:fd #{fileno}, #{addr.values_at(0, 3, 1).join(', ')}>"
end

class TCPSocket < IPSocket
  def initialize(host, port, local_host = nil, local_port = nil, connect_timeout: nil, open_timeout: nil, **)
    dial(host, port, local_host, local_port, connect_timeout || open_timeout)
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port) = serve(Addrinfo.getaddrinfo(host, port || 0, nil, :STREAM, nil, Socket::AI_PASSIVE))
  def listen(backlog) = sys_listen(backlog)
  def accept = admit(TCPSocket)[0]
  def accept_nonblock(exception: true) = admit(TCPSocket, wait: false)&.first || unready("accept(2)", exception)
end

class UDPSocket < IPSocket
  def initialize(family = :INET) = create(Socket::Names.number(family, "AF_"), Socket::SOCK_DGRAM)
  def bind(host, port) = bind_to(resolve(host, port, Socket::AI_PASSIVE))
  def connect(host, port) = connect_to(resolve(host, port))
  def send(message, flags = 0, *to) = super(message, flags, to.size == 2 ? resolve(*to) : to[0])
  def recvfrom_nonblock(size, flags = 0, exception: true) = wait_readable(0) ? recvfrom(size, flags) : unready("recvfrom(2)", exception)

  private

  def resolve(host, port, flags = 0) = Addrinfo.getaddrinfo(host, port, sys_name(false)[0], :DGRAM, nil, flags)[0]
end

class UNIXSocket < BasicSocket
  class << self
    def pair(type = :STREAM, _protocol = 0) = Socket::Names.pair(self, type)
    alias socketpair pair
  end

  def initialize(path) = first_working([Addrinfo.unix(path)]) { |remote| connect_to(remote) }
  def path = local_address.unix_path
  def addr = local_address.to_a
  def peeraddr = remote_address.to_a
  def recvfrom(size, flags = 0) = receive(size, flags)&.then { |data, from| [data, from&.to_a || ["AF_UNIX", ""]] }
end

class UNIXServer < UNIXSocket
  def initialize(path) = serve([Addrinfo.unix(path)])
  def listen(backlog) = sys_listen(backlog)
  def accept = admit(UNIXSocket)[0]
  def accept_nonblock(exception: true) = admit(UNIXSocket, wait: false)&.first || unready("accept(2)", exception)
end
