# frozen_string_literal: true

module OpenSSL
  module SSL
    # Each operation has a step that never waits: it returns :wait_readable or :wait_writable in place of its result.
    class SSLSocket
      include Buffering
      include SocketForwarder
      HEADER = 5 # of a record: its type, version and length
      private_constant :HEADER

      attr_accessor :hostname, :sync_close
      attr_reader :io, :session
      alias to_io io

      undef_method :initialize_copy

      def self.open(host, port, local_host = nil, local_port = nil, context: nil)
        new(TCPSocket.open(host, port, local_host, local_port), context || SSLContext.new)
      end

      def initialize(io, context = SSLContext.new, sync_close: false)
        raise TypeError, "wrong argument type #{io.class} (expected File)" unless io.respond_to?(:to_io)
        raise TypeError, "wrong argument type #{context.class} (expected OpenSSL/SSL/CTX)" unless context.is_a?(SSLContext)

        @io, @context, @sync_close = io, context.tap(&:setup), sync_close
        @record, @text, @outbox, @writing = "".b, "".b, "".b, Mutex.new
        super()
      end

      def connect = until_ready { shake(false) }
      def accept = until_ready { shake(true) }
      def connect_nonblock(exception: true) = unless_waiting(shake(false), exception)
      def accept_nonblock(exception: true) = unless_waiting(shake(true), exception)
      def sysread(size, buffer = nil) = until_ready { tls_read(size, buffer) } || at_end
      def syswrite(text) = @writing.synchronize { until_ready { tls_write(text) } }
      def close_read = nil
      def close_write = stop

      def context = @handshake&.context || @context
      def pending = @text.size
      def state = @established ? "SSLOK" : "PINIT"
      def cert = @handshake&.own_certificate || context.cert
      def peer_cert_chain = @handshake&.peer_chain&.dup
      def peer_cert = peer_cert_chain&.first
      def client_ca = @handshake&.client_ca
      def verify_result = @handshake&.verify_result || X509::V_OK
      def ssl_version = "TLSv1.#{(@established ? engine.state[0] : TLS1_3_VERSION) - TLS1_VERSION}".delete_suffix(".0")
      def cipher = (Suites.describe(engine.state[1]) if @established)
      def alpn_protocol = (engine.state[2].then { |name| name unless name.empty? } if @established)
      def group = (Suites::GROUPS.dig(engine.state[3], 0)&.dup if @established)
      def export_keying_material(label, size, context = nil) = Primitives.as(SSLError) { engine.export(label, size, context) }
      def npn_protocol = nil
      def session_reused? = @established ? engine.state[5] : false

      def session=(session)
        raise TypeError, "wrong argument type #{session.class} (expected OpenSSL/SSL/Session)" unless session in nil | Session

        @session = session
      end

      %i[finished_message peer_finished_message tmp_key sigalg peer_sigalg].each do |name|
        define_method(name) { |*args| raise NotImplementedError, "garv has no SSLSocket##{name}" unless args == [nil] }
      end

      def post_connection_check(host)
        raise SSLError, "Peer verification enabled, but no certificate received." unless peer_cert

        SSL.verify_certificate_identity(peer_cert, host) or raise SSLError, "hostname #{host.inspect} does not match the server certificate"
      end

      def sysclose
        stop
        io.close if sync_close
      end

      private

      def engine = @established ? @handshake.engine : raise(SSLError, "SSL session is not started yet")
      def sysread_nonblock(size, buffer = nil, exception: true) = unless_waiting(tls_read(size, buffer), exception) || (at_end if exception)
      def syswrite_nonblock(text, exception: true) = unless_waiting(@writing.synchronize { tls_write(text) }, exception)

      def until_ready
        while (result = yield).is_a?(Symbol)
          to_io.public_send(result, to_io.timeout) or raise IO::TimeoutError, "Timed out while waiting to become #{result[5..]}!"
        end
        result
      end

      def unless_waiting(result, exception)
        return result unless exception && result.is_a?(Symbol)

        result == :wait_readable ? raise(SSLErrorWaitReadable, "read would block") : raise(SSLErrorWaitWritable, "write would block")
      end

      # Tells the peer that nothing more will come, if that can be done at once.
      def stop
        return unless @established && !io.closed? && !@writing.locked?

        engine.farewell
        send_records(engine) && nil
      rescue SystemCallError, IOError
        nil # the peer has gone first
      end

      def shake(server)
        return self if @established

        Primitives.as(SSLError) do
          @handshake ||= Handshake.new(self, server)
          while @handshake.event in [:read]
            step = send_records(@handshake.engine)
            step = next_record(@handshake.engine) unless step.is_a?(Symbol)
            return step if step.is_a?(Symbol)

            step ? @handshake.advance : raise(SSLError, "#{failure_title(server)}: unexpected eof while reading")
          end
          step = @handshake.event[0] == :failed ? apologise : send_records(@handshake.engine)
          return step if step.is_a?(Symbol)

          @handshake.conclude { failure_title(server) }
          @established = true
          @session = nil unless session_reused?
          keep_session
          self
        end
      end

      # In TLS 1.3 a ticket comes after the handshake, among the data.
      def keep_session
        ticket = engine.ticket or return
        @session = Session.__send__(:from_ticket, ticket, context.__send__(:session_life))
        context.session_new_cb&.call([self, @session]) if context.session_cache_mode.anybits?(SSLContext::SESSION_CACHE_CLIENT)
      end

      def apologise
        send_records(@handshake.engine) && nil
      rescue SystemCallError
        nil # the reason for the failure matters more
      end

      def failure_title(server)
        peer = begin
          to_io.remote_address.inspect_sockaddr
        rescue SystemCallError, NoMethodError
          "(null)"
        end
        "SSL_#{server ? "accept" : "connect"} returned=1 errno=0 peeraddr=#{peer} state=error"
      end

      # Feeds the engine one record, or returns nil at the end. It reads no further, so that IO.select on the socket still tells the truth.
      def next_record(engine)
        until (missing = record_size - @record.size).zero?
          piece = to_io.read_nonblock(missing, exception: false)
          return piece unless piece.is_a?(String)

          @record << piece
        end
        engine.feed(@record)
        @record.clear
      end

      # What is not TLS at all goes to the engine at once, to be refused.
      def record_size = @record.size >= HEADER && @record.getbyte(0).between?(20, 23) ? HEADER + @record.unpack1("x3n") : HEADER

      def tls_read(size, buffer)
        raise ArgumentError, "negative string size (or size too big)" if size.negative?

        while @text.empty? && size.positive?
          text = Primitives.as(SSLError) { engine.decrypt } or return
          keep_session
          break @text = text unless text.empty?

          case next_record(engine)
          in Symbol => wait then return wait
          in nil if context.options.anybits?(OP_IGNORE_UNEXPECTED_EOF) then return
          in nil then raise SSLError, "SSL_read: unexpected eof while reading"
          else next
          end
        end
        text = @text.slice!(0, size)
        buffer ? buffer.replace(text.force_encoding(buffer.encoding)) : text
      end

      # As with OpenSSL, a write that must wait has already taken its text, and has to be repeated with the same.
      def tls_write(text)
        piece = (String.try_convert(text) || String.new(text)).byteslice(0, 4 * BLOCK_SIZE).b
        raise SSLError, "SSL_write: bad write retry" if @taken && !piece.start_with?(@taken)

        @taken ||= Primitives.as(SSLError) { engine.encrypt(piece) } && piece
        send_records(engine).then { |wait| wait.is_a?(Symbol) ? wait : @taken.size.tap { @taken = nil } }
      end

      def send_records(engine)
        @outbox << engine.output
        until @outbox.empty?
          sent = to_io.write_nonblock(@outbox, exception: false)
          return sent if sent.is_a?(Symbol)

          @outbox = @outbox.byteslice(sent..)
        end
        true
      end
    end

    class SSLServer
      include SocketForwarder
      attr_accessor :start_immediately

      def initialize(server, context)
        @svr, @ctx, @start_immediately = server, context, true
      end

      def to_io = @svr
      def listen(backlog = Socket::SOMAXCONN) = @svr.listen(backlog)
      def shutdown(how = Socket::SHUT_RDWR) = @svr.shutdown(how)
      def close = @svr.close

      def accept
        client, = @svr.accept
        secured = SSLSocket.new(client, @ctx, sync_close: true)
        secured.accept if start_immediately
        client = nil
        secured
      ensure
        client&.close
      end
    end
  end
end
