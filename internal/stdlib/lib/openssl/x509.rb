# frozen_string_literal: true

# Certificates and keys, as far as TLS needs them: they can be loaded, but not made.
module OpenSSL
  module X509
    class CertificateError < OpenSSLError; end
    class StoreError < OpenSSLError; end

    class Certificate
      attr_reader :subject, :issuer, :not_before, :not_after

      def initialize(text = nil)
        raise NotImplementedError, "garv cannot make certificates" unless text

        @der = text.b[/-----BEGIN CERTIFICATE-----(.*?)-----END/m, 1]&.unpack1("m") || text.b
        @subject, @issuer, *life = SSL::Engine.describe([@der]) || raise(CertificateError, "not a certificate")
        @not_before, @not_after = life.first(2).map { |seconds| Time.at(seconds).utc }
      end

      def to_der = @der.dup
      def to_pem = "-----BEGIN CERTIFICATE-----\n#{[@der].pack('m48')}-----END CERTIFICATE-----\n"
      alias to_s to_pem
      def ==(other) = other.is_a?(Certificate) && to_der == other.to_der
    end

    # The certificates to trust.
    class Store
      attr_reader :pems

      def initialize = (@pems = [])
      def set_default_paths = (@system = true) && nil
      def system? = @system
      def add_cert(certificate) = tap { pems << certificate.to_pem }
      def add_file(path) = tap { pems << File.binread(path) }
      def add_path(path) = tap { Dir.glob("*.{[0-9],pem,crt}", base: path) { |name| add_file(File.join(path, name)) } }
    end
  end

  module PKey
    class PKeyError < OpenSSLError; end

    def self.read(text) = PKey.new(text)

    class PKey
      def initialize(text)
        @pem = text[/-----BEGIN (?:RSA |EC )?PRIVATE KEY-----.*KEY-----\s*/m] if text.is_a?(String)
        raise NotImplementedError, "garv only reads private keys in unencrypted PEM" unless @pem
      end

      def to_pem = @pem.dup
    end

    class RSA < PKey; end
    class EC < PKey; end
  end
end
