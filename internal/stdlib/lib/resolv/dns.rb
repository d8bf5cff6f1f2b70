# frozen_string_literal: true

class Resolv
  # A stub resolver: it asks name servers by UDP, and by TCP when an answer does not fit.
  class DNS
    include Lookups
    Port = 53
    UDPSize = 512

    class DecodeError < StandardError; end
    class EncodeError < StandardError; end

    def self.open(*args)
      resolver = new(*args)
      block_given? ? yield(resolver) : resolver
    ensure
      resolver&.close if block_given?
    end

    def self.random(limit) = SecureRandom.random_number(limit)

    def initialize(settings = nil, over_defaults = false) = @config = Config.new(settings, over_defaults)
    def lazy_initialize = tap { @config.lazy_initialize }
    def close = nil # each question has a socket of its own, and so a fresh port
    def getresource(name, type) = to_enum(:each_resource, name, type).first || raise(ResolvError, nothing(nil, name))
    def getresources(name, type) = to_enum(:each_resource, name, type).to_a
    def each_resource(name, type, &block) = fetch_resource(name, type) { |reply, asked| extract_resources(reply, asked, type, &block) }

    def timeouts=(seconds)
      @config.timeouts = seconds
    end

    def each_address(name)
      types = [*(Resource::IN::AAAA if use_ipv6?), Resource::IN::A]
      types.each { |type| each_resource(name, type) { |resource| yield resource.address } }
      nil
    end

    def each_name(address)
      address = (address.include?(":") ? IPv6 : IPv4).create(address) if AddressRegex === address
      raise ResolvError, "cannot interpret as address: #{address}" unless address in Name | IPv4 | IPv6

      each_resource(address.is_a?(Name) ? address : address.to_name, Resource::IN::PTR) { |resource| yield resource.name }
    end

    def fetch_resource(name, type)
      @config.lazy_initialize.resolv(name) do |candidate, seconds, host, port|
        query = Message.new.tap { |message| message.add_question(candidate, type) }
        query.rd = 1
        reply = ask(query, host, port, seconds)
        raise Config::NXDomain, candidate.to_s if reply.rcode == RCode::NXDomain
        raise Config::OtherResolvError, candidate.to_s unless reply.rcode == RCode::NoError

        yield reply, candidate
      end
    end

    # Yields the records of a name, or else those of the name that it is an alias of.
    def extract_resources(reply, name, type)
      records = reply.to_enum(:each_resource).to_a
      visited = [Name.create(name)]
      until (found = records.select { |owner, _, data| owner == visited.last && (type <= Resource::ANY || data.is_a?(type)) }).any?
        target = records.find { |owner, _, data| owner == visited.last && data.is_a?(Resource::CNAME) }&.last&.name
        return if target.nil? || visited.include?(target)

        visited << target
      end
      found.each { |*, data| yield data }
      nil
    end

    private

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    def nothing(_kind, subject) = "DNS result has no information for #{subject}"

    def use_ipv6?
      choice = @config.lazy_initialize.use_ipv6?
      choice.nil? ? Socket.ip_address_list.any? { |own| own.ipv6? && !own.ipv6_loopback? && !own.ipv6_linklocal? } : choice
    end

    def ask(query, host, port, seconds)
      deadline = now + seconds
      reply = by_udp(query, Addrinfo.udp(host, port), deadline)
      reply.tc == 1 ? by_tcp(query, host, port, deadline) : reply
    rescue Errno::ECONNREFUSED, Errno::ECONNRESET, Errno::EHOSTUNREACH, Errno::ENETUNREACH, Errno::EADDRNOTAVAIL, Errno::EAFNOSUPPORT,
           IO::TimeoutError, EOFError
      raise ResolvTimeout
    end

    # The socket is connected, so that the system drops what any other sender sends.
    def by_udp(query, server, deadline)
      server.connect do |socket|
        socket.send(query.encode, 0)
        await_reply(query) { socket.tap { socket.timeout = [deadline - now, 0].max }.recv(65_535) }
      end
    end

    def by_tcp(query, host, port, deadline)
      Socket.tcp(host, port, connect_timeout: [deadline - now, 0].max) do |socket|
        bytes = query.encode
        socket.write([bytes.bytesize, bytes].pack("na*"))
        await_reply(query) do
          socket.timeout = [deadline - now, 0].max
          socket.read(socket.read(2)&.unpack1("n") || raise(EOFError)) or raise EOFError
        end
      end
    end

    def await_reply(query)
      loop do
        reply = Message.decode(yield)
        return reply if reply.id == query.id && (reply.question.empty? || reply.question == query.question)
      rescue DecodeError
        next # the true answer may follow
      end
    end
  end

  # Multicast DNS (RFC 6762), for names that end in .local.
  class MDNS < DNS
    Port = 5353
    AddressV4 = "224.0.0.251"
    AddressV6 = "ff02::fb"
    Addresses = [[AddressV4, Port], [AddressV6, Port]].freeze

    def initialize(settings = nil) = super({ nameserver_port: Addresses, **(settings || {}) })
    def each_address(name) = (super if Name.create(name)[-1].downcase == "local")

    private

    # Any host on the link may answer.
    def by_udp(query, group, deadline)
      Socket.open(group.afamily, :DGRAM) do |socket|
        socket.send(query.encode, 0, group)
        await_reply(query) { socket.tap { socket.timeout = [deadline - now, 0].max }.recv(65_535) }
      end
    end
  end
end
