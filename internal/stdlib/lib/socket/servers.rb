# frozen_string_literal: true

# Servers that listen on every address of a host.
class Socket
  # Where a datagram came from, and the way to answer it.
  class UDPSource
    attr_reader :remote_address, :local_address

    def initialize(remote_address, local_address, &reply)
      @remote_address, @local_address, @reply = remote_address, local_address, reply
    end

    def reply(message) = @reply.call(message)
    def inspect = "#<#{self.class}: #{remote_address.inspect_sockaddr} to #{local_address.inspect_sockaddr}>"
  end

  class << self
    def tcp_server_sockets(host = nil, port, &) = Names.lend(on_one_port(host, port, :STREAM, &:listen), &)
    def tcp_server_loop(host = nil, port, &) = tcp_server_sockets(host, port) { |servers| accept_loop(servers, &) }
    def unix_server_loop(path, &) = unix_server_socket(path) { |server| accept_loop(server, &) }
    def udp_server_loop(host = nil, port, &) = udp_server_sockets(host, port) { |sockets| udp_server_loop_on(sockets, &) }
    def udp_server_loop_on(sockets, &) = loop { udp_server_recv(IO.select(sockets)[0], &) }

    def accept_loop(*servers)
      servers = servers.flatten(1)
      raise ArgumentError, "no sockets" if servers.empty?

      loop do
        IO.select(servers)[0].each do |server|
          client = server.accept_nonblock(exception: false)
          yield(*client) unless client == :wait_readable
        end
      end
    end

    def unix_server_socket(path, &)
      in_file = !path.to_s.start_with?("\0")
      File.unlink(path) if in_file && File.socket?(path) && !File.symlink?(path) && File.owned?(path)
      server = Addrinfo.unix(path).listen
      Names.lend(server, &)
    ensure
      File.unlink(path) if block_given? && server && in_file
    end

    def udp_server_sockets(host = nil, port, &)
      sockets = on_one_port(host, port, :DGRAM, &:bind).each do |socket|
        level, option = socket.local_address.ipv6? ? %i[IPV6 IPV6_RECVPKTINFO] : %i[IP IP_PKTINFO]
        socket.setsockopt(level, option, true) if const_defined?(option)
      end
      Names.lend(sockets, &)
    end

    # A socket for all addresses learns from a control message which one was used, and answers from that.
    def udp_server_recv(sockets)
      sockets.each do |socket|
        message, sender, _, *controls = socket.recvmsg_nonblock(exception: false)
        next if message == :wait_readable

        own = socket.local_address
        route = controls.find { |control| control.cmsg_is?(own.ipv6? ? :IPV6 : :IP, :PKTINFO) }
        own = Addrinfo.udp((own.ipv6? ? route.ipv6_pktinfo : route.ip_pktinfo)[0].ip_address, own.ip_port) if route
        yield message, UDPSource.new(sender, own) { |reply| socket.sendmsg(reply, 0, sender, *route) }
      end
    end

    private

    # With port 0, the first address chooses the port. If another has that one in use, all begin again.
    def on_one_port(host, port, type)
      sockets = []
      Addrinfo.getaddrinfo(host, port, nil, type, nil, AI_PASSIVE).uniq(&:to_sockaddr).each_with_object(failures = []) do |address, _|
        sockets << yield(sockets.empty? ? address : address.family_addrinfo(address.ip_address, sockets[0].local_address.ip_port))
      rescue Errno::EAFNOSUPPORT, Errno::EADDRNOTAVAIL => e
        failures << e
      end
      sockets.empty? ? raise(failures.last) : sockets
    rescue SystemCallError => e
      sockets.each(&:close)
      e.is_a?(Errno::EADDRINUSE) && port == 0 && sockets.any? ? retry : raise
    end
  end
end
