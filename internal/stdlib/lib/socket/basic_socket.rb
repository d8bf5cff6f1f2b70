# frozen_string_literal: true

# What all sockets share.
class BasicSocket
  @@do_not_reverse_lookup = true

  class << self
    def do_not_reverse_lookup = @@do_not_reverse_lookup
    def for_fd(descriptor) = allocate.__send__(:sys_adopt, descriptor).__send__(:prepare_socket)

    def do_not_reverse_lookup=(never)
      @@do_not_reverse_lookup = never ? true : false
    end
  end

  def do_not_reverse_lookup = !@reverse_lookup
  def local_address = address_of_parts(sys_name(false))
  def remote_address = address_of_parts(sys_name(true))
  def getsockname = local_address.to_sockaddr
  def getpeername = remote_address.to_sockaddr
  def close_read = sys_close_half(false)
  def close_write = sys_close_half(true)

  def do_not_reverse_lookup=(never)
    @reverse_lookup = !never
  end

  def shutdown(how = nil)
    how = Names.number(how || :RDWR, "shutdown argument", "SHUT_")
    how.between?(0, 2) ? sys_shutdown(how) : raise(ArgumentError, "`how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR")
  end

  def connect_address
    family, host, port = sys_name(false)
    kind = { Socket::AF_INET => "IPv4", Socket::AF_INET6 => "IPv6" }[family]
    raise SocketError, "unbound #{kind || "Unix"} socket" if kind ? port.zero? : host.empty?

    address_of_parts([family, { "0.0.0.0" => "127.0.0.1", "::" => "::1", "::ffff:0.0.0.0" => "::1" }.fetch(host, host), port])
  end

  def getsockopt(level, name)
    level = Names.level(level)
    name = Names.option(level, name)
    Socket::Option.new(sys_name(false)[0], level, name, sys_getsockopt(level, name))
  end

  def setsockopt(*args)
    args = [args[0].level, args[0].optname, args[0].data] if args.size == 1
    raise ArgumentError, "wrong number of arguments (given #{args.size}, expected 3)" unless args.size == 3

    level, name, value = Names.level(args[0]), *args.drop(1)
    value = value ? 1 : 0 if [true, false].include?(value)
    sys_setsockopt(level, Names.option(level, name), value.is_a?(Integer) ? [value].pack("i") : value)
  end

  def getpeereid
    raise ArgumentError, "Only Unix sockets have a peer's ids" unless sys_name(false)[0] == Socket::AF_UNIX
    return sys_getsockopt(Socket::SOL_SOCKET, Socket::SO_PEERCRED).unpack("x4II") if defined?(Socket::SO_PEERCRED)

    sys_getsockopt(0, Socket::LOCAL_PEERCRED).unpack("x4Ix4I")
  end

  def send(message, flags = 0, to = nil) = send_data(true, message, flags, to, to ? "sendto(2)" : "send(2)")
  def sendmsg(message, flags = 0, to = nil, *controls) = send_data(true, message, flags, to, "sendmsg(2)", controls)
  def recv(size, flags = 0, buffer = nil) = receive_data(size, flags, buffer)&.first
  def recvmsg(size = nil, flags = 0, room = nil, scm_rights: false) = receive_message(true, size, flags, room, scm_rights)

  def sendmsg_nonblock(message, flags = 0, to = nil, *controls, exception: true)
    send_data(false, message, flags, to, "sendmsg(2)", controls) ||
      (exception ? raise(IO::EAGAINWaitWritable, "sendmsg(2) would block") : :wait_writable)
  end

  def recv_nonblock(size, flags = 0, buffer = nil, exception: true) = receive_now(size, flags, buffer, exception) { |data, _| data }

  def recvmsg_nonblock(size = nil, flags = 0, room = nil, scm_rights: false, exception: true)
    message = receive_message(false, size, flags, room, scm_rights)
    message == false ? unready("recvmsg(2)", exception) : message
  end

  private

  def integer_option(name) = sys_getsockopt(Socket::SOL_SOCKET, name).unpack1("i")
  def address_of_parts(parts) = Addrinfo.__send__(:from, parts, integer_option(Socket::SO_TYPE))
  def to_addrinfo(address) = address.is_a?(Addrinfo) ? address : Addrinfo.new(Names.text(address))
  def open_socket(family, type, protocol = 0) = sys_socket(family, type, protocol) && prepare_socket
  def unready(call, exception) = exception ? raise(IO::EAGAINWaitReadable, "#{call} would block") : :wait_readable
  def bind_to(local, title = local.inspect_sockaddr) = sys_bind(local.__send__(:parts), "bind(2) for #{title}")

  def prepare_socket
    @reverse_lookup = true unless @@do_not_reverse_lookup
    binmode
  end

  # Repeats the block until it need not wait.
  def until_ready(writing, flags = 0)
    until (result = yield)
      raise Errno::EAGAIN, writing ? "sendto(2)" : "recvfrom(2)" if flags.anybits?(Socket::MSG_DONTWAIT)

      sys_wait(writing)
    end
    result
  end

  def send_data(wait, message, flags, to, call, controls = [])
    flags = Names.integer(flags || 0)
    fields = controls.flat_map do |control|
      level, type, data = Array.try_convert(control) || [control.level, control.type, control.data]
      [Names.level(level), Names.control(Names.level(level), type), data]
    end
    args = [message, flags, to && to_addrinfo(to).__send__(:parts), call, *fields]
    wait ? until_ready(true, flags) { sys_send(*args) } : sys_send(*args)
  end

  # The data and its sender, or nil at the end of a stream.
  def receive_data(size, flags, buffer)
    flags = Names.integer(flags || 0)
    delivered(until_ready(false, flags) { sys_receive(size, flags, 0, false, "recvfrom(2)") }, buffer)
  end

  def receive_now(size, flags, buffer, exception)
    message = sys_receive(size, flags || 0, 0, false, "recvfrom(2)") or return unready("recvfrom(2)", exception)
    delivered(message, buffer)&.then { |data, from| yield data, from }
  end

  def delivered(message, buffer)
    message[0] = buffer.replace(message[0].force_encoding(buffer.encoding)) if buffer
    message unless message[0].empty? && integer_option(Socket::SO_TYPE) != Socket::SOCK_DGRAM
  end

  # Returns false if it would have to wait, and must not.
  def receive_message(wait, size, flags, room, keep)
    flags = Names.integer(flags || 0)
    attempt = -> { sys_receive(size || whole_size(flags), flags, room || 4096, keep, "recvmsg(2)") }
    message = wait ? until_ready(false, flags, &attempt) : attempt.call or return false
    data, from, outcome, controls = delivered(message, nil) || (return nil)
    family = sys_name(false)[0]
    ancillary = controls.map { |control| Socket::AncillaryData.new(family, *control).__send__(:received, keep) }
    [data, address_of_parts(from), outcome, *ancillary]
  end

  # Room for the next datagram, which only a Unix socket can make longer than 64 KB.
  def whole_size(flags)
    usual = 1 << 16
    return usual unless sys_name(false)[0] == Socket::AF_UNIX && integer_option(Socket::SO_TYPE) != Socket::SOCK_STREAM

    peeked = sys_receive(usual, flags | Socket::MSG_PEEK, 0, false, "recvmsg(2)")
    peeked && peeked[2].nobits?(Socket::MSG_TRUNC) ? usual : 1 << 20
  end

  def connect_socket(remote, limit = nil, title = remote.inspect_sockaddr)
    call = "connect(2) for #{title}"
    sleep 0.01 while (done = sys_connect(remote.__send__(:parts), call)).nil? # a Unix server's queue is full
    return done if done

    limit ? wait_writable(limit) || raise(IO::TimeoutError, "user specified timeout for #{remote.inspect_sockaddr}") : sys_wait(true)
    connect_outcome(call)
  end

  def connect_outcome(call)
    code = integer_option(Socket::SO_ERROR)
    code.zero? ? 0 : raise(SystemCallError.new(call, code))
  end

  # Opens the socket for each address in turn, until the block succeeds with one.
  def first_working(addresses)
    addresses.each do |candidate|
      opened = open_socket(candidate.afamily, candidate.socktype)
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

  # A socket of kind for the next client, and the client's address as parts.
  def admit(kind, wait: true)
    client = kind.allocate
    from = wait ? until_ready(false) { sys_accept(client) } : sys_accept(client)
    [client.__send__(:prepare_socket), from] if from
  end

  def admit_descriptor = admit(Socket).then { |client, from| [client.tap { client.autoclose = false }.fileno, from] }
end
