# frozen_string_literal: true

require "digest"
require "io/nonblock"
require "socket"
require "ipaddr"
require "openssl/primitives"
require "openssl/version"

# OpenSSL's interface, over Go's cryptography. The larger parts load on first use.
module OpenSSL
  private_constant :Primitives

  # The version whose behaviour this follows. Gems choose their way of making keys by it.
  OPENSSL_VERSION = OPENSSL_LIBRARY_VERSION = "OpenSSL 3.0.0 (compatible; garv on Go's crypto)"
  OPENSSL_VERSION_NUMBER = 0x30000000
  OPENSSL_FIPS = false

  class OpenSSLError < StandardError
    def errors = []
  end

  { ASN1: "asn1", Buffering: "buffering", Config: "config", PKey: "pkey", SSL: "ssl", X509: "x509" }.each do |name, file|
    autoload name, "openssl/#{file}"
  end
  %i[BNError ConfigError HMACError].each { |name| const_set(name, Class.new(OpenSSLError)) }

  # Makes the block's failure in Go an error of the class at hand.
  def Primitives.as(error)
    yield
  rescue Primitives::Failure => e
    raise error, e.message, cause: nil
  end

  def Primitives.bytes(text) = (String.try_convert(text) || String.new(text)).b

  class << self
    def errors = []
    def fips_mode = false
    def debug = false
    def secure_compare(one, other) = Primitives.same?(::Digest::SHA256.digest(one), ::Digest::SHA256.digest(other)) && one == other
    def Digest(name) = OpenSSL::Digest.const_get(name)

    def const_missing(name)
      %i[PKCS7 PKCS12 OCSP Timestamp Netscape Provider].include?(name) ? raise(NotImplementedError, "garv has no OpenSSL::#{name}") : super
    end

    %i[fips_mode debug].each do |name|
      define_method(:"#{name}=") { |wanted| raise NotImplementedError, "garv has no OpenSSL.#{name}" if wanted }
    end

    def fixed_length_secure_compare(one, other)
      one, other = Primitives.bytes(one), Primitives.bytes(other)
      raise ArgumentError, "inputs must be of equal length" unless one.size == other.size

      Primitives.same?(one, other)
    end
  end

  # The system's generator, which needs no seed.
  module Random
    class RandomError < OpenSSLError; end

    module_function

    def random_bytes(size) = ::Random.urandom(size)
    def pseudo_bytes(size) = ::Random.urandom(size)
    def status? = true
    def seed(text) = text
    def random_add(_text, _entropy) = self
    def load_random_file(path) = seed(File.binread(path, 1024)) ? true : raise(RandomError, "RAND_load_file")
    def write_random_file(path) = File.binwrite(path, random_bytes(1024), perm: 0o600).positive?
  end

  # Dumps an object as its DER.
  module Marshal
    module ClassMethods
      def _load(der) = new(der)
    end

    def self.included(type) = type.extend(ClassMethods)
    def _dump(_depth) = to_der
  end
end

%w[digest hmac pkcs5 cipher bn].each { |part| require "openssl/#{part}" }
