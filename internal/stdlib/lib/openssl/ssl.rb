# frozen_string_literal: true

require "socket"

# TLS over any socket. Engine, in Go, speaks the protocol.
module OpenSSL::SSL
  VERIFY_NONE = 0
  VERIFY_PEER = 1
  VERIFY_FAIL_IF_NO_PEER_CERT = 2
  TLS1_VERSION = 0x301
  TLS1_1_VERSION = 0x302
  TLS1_2_VERSION = 0x303
  TLS1_3_VERSION = 0x304

  class SSLErrorWaitReadable < SSLError
    include IO::WaitReadable
  end

  def self.verify_certificate_identity(certificate, host) = Engine.describe([certificate.to_der, host]).last

  class SSLContext
    attr_accessor :verify_mode, :verify_hostname, :ca_file, :ca_path, :cert_store, :cert, :key, :extra_chain_cert,
                  :min_version, :max_version

    def set_params(params = {})
      { verify_mode: VERIFY_PEER, verify_hostname: true, **params }.each { |name, value| public_send(:"#{name}=", value) }
    end

    def ssl_version=(version)
      self.min_version = self.max_version = version.to_s.upcase.sub("V", "")
    end

    # What Engine.handshake takes. Unless it is told not to, a client verifies its peer.
    def settings(server, host)
      mode = verify_mode || (server ? VERIFY_NONE : VERIFY_PEER)
      own = OpenSSL::X509::Store.new
      own.add_file(ca_file) if ca_file
      own.add_path(ca_path) if ca_path
      [server, mode != VERIFY_NONE, mode.anybits?(VERIFY_FAIL_IF_NO_PEER_CERT), cert_store ? cert_store.system? : !(ca_file || ca_path),
       host, (host unless verify_hostname == false), [*own.pems, *cert_store&.pems].join("\n"),
       [cert, *extra_chain_cert].compact.map(&:to_pem).join, key&.to_pem, number(min_version), number(max_version)]
    end

    private

    def number(version) = version.nil? || version.is_a?(Integer) ? version : OpenSSL::SSL.const_get(:"#{version}_VERSION")
  end

  class SSLSocket
    CHUNK = 16_384
    private_constant :CHUNK

    attr_accessor :hostname, :sync_close, :sync
    attr_reader :io, :context
    alias to_io io

    def initialize(io, context = SSLContext.new)
      @io = io
      @context = context
      @text = "".b
      @writing = Mutex.new
      @sync = true
    end

    def connect = handshake(false)
    def accept = handshake(true)
    def ssl_version = "TLSv1.#{engine.state[0] - TLS1_VERSION}"
    def peer_cert_chain = engine.state.drop(2).map { |der| OpenSSL::X509::Certificate.new(der) }
    def peer_cert = peer_cert_chain.first
    def pending = @text.bytesize
    def closed? = io.closed?
    def addr = io.addr
    def peeraddr = io.peeraddr
    def setsockopt(...) = io.setsockopt(...)
    def flush = self
    def eof? = !fill_until { !@text.empty? }
    def <<(text) = tap { write(text) }
    def print(*texts) = write(*texts) && nil
    def puts(*lines) = print(*(lines.empty? ? [""] : lines.flatten).map { |line| line.to_s.end_with?("\n") ? line : "#{line}\n" })
    def write(*texts) = texts.sum { |text| @writing.synchronize { io.write(engine.encrypt(text.to_s)) } && text.to_s.bytesize }
    alias syswrite write

    def post_connection_check(host)
      (peer_cert && OpenSSL::SSL.verify_certificate_identity(peer_cert, host)) or
        raise SSLError, "hostname #{host.inspect} does not match the server certificate"
    end

    def read(size = nil, buffer = nil)
      fill_until { size && pending >= size }
      take(size || pending, buffer) unless size&.positive? && @text.empty?
    end

    def readpartial(size, buffer = nil) = eof? ? raise(EOFError, "end of file reached") : take(size, buffer)
    alias sysread readpartial

    def read_nonblock(size, buffer = nil, exception: true)
      fill while @text.empty? && !ended? && io.wait_readable(0)
      return take(size, buffer) unless @text.empty?
      return exception ? raise(EOFError, "end of file reached") : nil if ended?

      exception ? raise(SSLErrorWaitReadable, "read would block") : :wait_readable
    end

    def gets(separator = $/, chomp: false)
      line = fill_until { @text.include?(separator) } ? take(@text.index(separator) + separator.bytesize) : (read unless @text.empty?)
      chomp ? line&.chomp(separator) : line
    end

    def each_line
      while (line = gets)
        yield line
      end
    end

    def close
      io.write(@engine.farewell) if @engine && !io.closed?
      nil
    rescue SystemCallError, IOError
      nil # the peer has gone first
    ensure
      io.close if sync_close
    end

    private

    def engine = @engine || raise(SSLError, "SSL session is not started yet")
    def ended? = engine.ended?

    def handshake(server)
      @engine ||= Engine.handshake(context.settings(server, hostname)) do |message, wants_answer|
        io.write(message)
        io.readpartial(CHUNK) if wants_answer && !io.eof?
      end
      @text << @engine.decrypt("") # what came with the last message
      self
    end

    def fill
      raise SSLError, "SSL_read: unexpected eof while reading" if io.eof?

      @text << engine.decrypt(io.readpartial(CHUNK))
    end

    def fill_until
      fill until (enough = yield) || ended?
      enough
    end

    def take(size, buffer = nil) = @text.slice!(0, size).then { |text| buffer ? buffer.replace(text) : text }
  end

  class SSLServer
    def initialize(server, context)
      @server = server
      @context = context
    end

    def to_io = @server
    def addr = @server.addr
    def close = @server.close

    def accept
      client, = @server.accept
      SSLSocket.new(client, @context).tap { |secure| secure.sync_close = true }.accept
    rescue SSLError
      client.close
      raise
    end
  end
end
