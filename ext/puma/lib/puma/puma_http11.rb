# frozen_string_literal: true

require "openssl"

module Puma
  # Puma moves TLS's bytes itself, so each connection here is an SSLSocket over two buffers.
  module MiniSSL
    OPENSSL_VERSION = OPENSSL_LIBRARY_VERSION = OpenSSL::OPENSSL_VERSION
    OPENSSL_NO_SSL3 = OPENSSL_NO_TLS1 = OPENSSL_NO_TLS1_1 = true

    class SSLError < StandardError; end

    def self.check = nil

    # Turns the settings of an ssl:// bind into OpenSSL's.
    class SSLContext
      attr_reader :context

      def initialize(settings)
        @context = OpenSSL::SSL::SSLContext.new
        context.cert, *context.extra_chain_cert = OpenSSL::X509::Certificate.load(settings.cert_pem || File.binread(settings.cert))
        context.key = OpenSSL::PKey.read(settings.key_pem || File.binread(settings.key)) { settings.key_password }
        context.verify_mode = settings.verify_mode
        context.ciphers = settings.ssl_cipher_filter
        context.ciphersuites = settings.ssl_ciphersuites if settings.respond_to?(:ssl_ciphersuites)
        trust(settings) if settings.ca
        context.setup
      rescue OpenSSL::OpenSSLError => e
        raise SSLError, e.message
      end

      private

      def trust(settings)
        context.cert_store = OpenSSL::X509::Store.new.add_file(settings.ca)
        context.cert_store.flags = settings.verification_flags || 0
      end
    end

    class Engine
      # What the SSLSocket takes for its socket.
      Wire = Struct.new(:input, :output) do
        def to_io = self
        def sync = true
        def closed? = false
        def write_nonblock(bytes, **) = (output << bytes) && bytes.bytesize

        def read_nonblock(size, **)
          return :wait_readable if input.empty?

          piece, self.input = input.byteslice(0, size), input.byteslice(size..) || "".b
          piece
        end
      end
      private_constant :Wire

      def self.server(context) = new(context.is_a?(SSLContext) ? context : SSLContext.new(context))

      def initialize(context)
        @wire = Wire.new("".b, "".b)
        @socket = OpenSSL::SSL::SSLSocket.new(@wire, context.context)
      end

      def inject(bytes) = (@wire.input << bytes.b) && bytes.bytesize
      def extract = (@wire.output.slice!(0..) unless @wire.output.empty?)
      def write(text) = translate { @socket.syswrite(text) }
      def init? = @socket.state != "SSLOK"
      def peercert = @socket.peer_cert&.to_der
      def ssl_vers_st = [@socket.ssl_version, @failed ? "SSLERR" : @socket.state]

      def read
        translate do
          text = @socket.accept_nonblock(exception: false)
          text = @socket.read_nonblock(16_384, exception: false) || raise(EOFError, "end of file reached") unless text.is_a?(Symbol)
          text unless text.is_a?(Symbol)
        end
      end

      # False asks Puma to send what is left.
      def shutdown
        @socket.close_write
        false
      end

      private

      def translate
        yield
      rescue OpenSSL::SSL::SSLError => e
        @failed = true
        raise SSLError, e.message
      end
    end
  end
end
