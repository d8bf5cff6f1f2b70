# frozen_string_literal: true

# Connecting to a host that may have several addresses.
class BasicSocket
  # "Happy Eyeballs" (RFC 8305): an attempt that is slow does not hold up the next, and the first to succeed wins.
  class Race
    HEAD_START = 0.25

    def self.now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    def initialize(addresses, title)
      families = addresses.group_by(&:afamily).values
      @waiting = Array.new(addresses.size) { |i| families.map { |family| family[i] } }.flatten.compact
      @running = {}
      @title = title
    end

    # Yields the winner, if there is one before the deadline, and closes every socket.
    def run(deadline, local)
      until deadline && Race.now >= deadline
        start(@waiting.shift, local) if @waiting.any?
        raise @failure if @running.empty? && @waiting.empty?
        next if @running.empty?

        limit = [(HEAD_START if @waiting.any?), deadline && [deadline - Race.now, 0].max].compact.min
        winner = IO.select(nil, @running.keys, nil, limit)&.at(1)&.find { |socket| succeeded?(socket) }
        return yield winner if winner
      end
    ensure
      @running.each_key(&:close)
    end

    private

    def start(remote, local)
      socket = Socket.new(remote.afamily, :STREAM)
      @running[socket] = "connect(2) for #{@title || remote.inspect_sockaddr}"
      local.call(socket, remote)
      socket.__send__(:sys_connect, remote.__send__(:parts), @running[socket])
    rescue SystemCallError, SocketError => e
      drop(socket, e)
    end

    def succeeded?(socket)
      socket.__send__(:connect_outcome, @running[socket])
    rescue SystemCallError => e
      drop(socket, e)
    end

    def drop(socket, failure)
      @failure = failure
      @running.delete(socket)
      socket&.close
    end
  end
  private_constant :Race

  private

  def dial_host(host, port, from, title, resolv_timeout:, connect_timeout:, open_timeout:, fast_fallback:)
    if open_timeout && (connect_timeout || resolv_timeout)
      raise ArgumentError, "Cannot specify open_timeout along with connect_timeout or resolv_timeout"
    end

    deadline = Race.now + open_timeout if open_timeout
    addresses = Addrinfo.getaddrinfo(host, port, nil, :STREAM, timeout: resolv_timeout || open_timeout)
    local = lambda do |socket, remote|
      own = Addrinfo.getaddrinfo(*from, remote.afamily, :STREAM, nil, Socket::AI_PASSIVE)[0] if from.any?
      socket.__send__(:bind_to, own) if own
    end
    if fast_fallback && addresses.size > 1
      deadline ||= Race.now + connect_timeout if connect_timeout
      Race.new(addresses, title).run(deadline, local) { |winner| sys_take(winner) && prepare_socket } or
        raise IO::TimeoutError, "user specified timeout for #{host}:#{port}"
    else
      first_working(addresses) do |remote|
        local.call(self, remote)
        connect_socket(remote, deadline ? [deadline - Race.now, 0].max : connect_timeout, title || remote.inspect_sockaddr)
      end
    end
  end
end

class Socket
  class << self
    def unix(path, &) = Names.lend(allocate.__send__(:dial_path, Addrinfo.unix(path)), &)

    def tcp(host, port, local_host = nil, local_port = nil, connect_timeout: nil, resolv_timeout: nil, open_timeout: nil,
            fast_fallback: tcp_fast_fallback, &block)
      limits = { connect_timeout:, resolv_timeout:, open_timeout:, fast_fallback: }
      Names.lend(allocate.__send__(:dial_host, host, port, [local_host, local_port], nil, **limits), &block)
    end

    def tcp_fast_fallback
      return @@tcp_fast_fallback if defined?(@@tcp_fast_fallback)

      @@tcp_fast_fallback = ["", "0"].include?(ENV.fetch("RUBY_TCP_NO_FAST_FALLBACK", ""))
    rescue SecurityError
      true # an embedded VM may have no environment
    end

    def tcp_fast_fallback=(enabled)
      @@tcp_fast_fallback = enabled ? true : false
    end
  end

  private

  def dial_path(address) = first_working([address]) { connect_socket(address, nil, address.unix_path) }
end
