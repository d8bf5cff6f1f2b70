# frozen_string_literal: true

require "digest"

# The everyday parts of OpenSSL's interface, over Go's cryptography.
module OpenSSL
  VERSION = "4.0.0"

  def self.fixed_length_secure_compare(one, other)
    raise ArgumentError, "inputs must be of equal length" unless one.bytesize == other.bytesize

    one.bytes.zip(other.bytes).inject(0) { |difference, (a, b)| difference | (a ^ b) }.zero?
  end

  def self.secure_compare(one, other)
    fixed_length_secure_compare(::Digest::SHA256.digest(one), ::Digest::SHA256.digest(other)) && one == other
  end

  # A hash function chosen by name.
  class Digest < ::Digest::Class
    class DigestError < OpenSSLError; end

    NAMES = %w[MD5 SHA1 SHA256 SHA384 SHA512].freeze
    private_constant :NAMES

    def self.digest(name, text) = new(name, text).digest

    attr_reader :name

    def initialize(name, text = nil)
      super()
      @name = name.is_a?(Digest) ? name.name : name.to_s.upcase.sub(/2?-/, "")
      raise DigestError, "unsupported digest algorithm: #{name}" unless NAMES.include?(@name)

      @state = ::Digest.const_get(@name).new
      update(text) if text
    end

    def update(text) = tap { @state << text }
    alias << update
    def reset = tap { @state.reset }
    def block_length = @state.block_length

    NAMES.each do |algorithm|
      kind = const_set(algorithm, Class.new(self) { define_method(:initialize) { |text = nil| super(algorithm, text) } })
      kind.define_singleton_method(:digest) { |text| new(text).digest }
    end

    private

    def finish = @state.digest!
    def initialize_copy(_other) = (@state = @state.clone)
  end

  # A keyed hash, as RFC 2104 defines it.
  class HMAC
    def self.digest(function, key, text) = new(key, function).update(text).digest
    def self.hexdigest(...) = digest(...).unpack1("H*")
    def self.base64digest(...) = [digest(...)].pack("m0")

    def initialize(key, function)
      @inner = Digest.new(function)
      key = String.new(key)
      key = Digest.digest(function, key) if key.bytesize > @inner.block_length
      bytes = key.b.ljust(@inner.block_length, "\0").bytes
      @inner_key, @outer_key = [0x36, 0x5c].map { |pad| bytes.map { |byte| byte ^ pad }.pack("C*") }
      reset
    end

    def update(text) = tap { @inner << text }
    alias << update
    def reset = tap { @inner.reset << @inner_key }
    def digest = Digest.digest(@inner, @outer_key + @inner.digest)
    def hexdigest = digest.unpack1("H*")
    alias to_s hexdigest
    alias inspect hexdigest
    def base64digest = [digest].pack("m0")
    def ==(other) = other.is_a?(HMAC) && OpenSSL.secure_compare(digest, other.digest)

    private

    def initialize_copy(_other) = (@inner = @inner.clone)
  end

  module Random
    def self.random_bytes(size) = ::Random.urandom(size)
  end

  class Cipher
    class CipherError < OpenSSLError; end

    def initialize(*) = raise(NotImplementedError, "garv has no OpenSSL::Cipher")
  end
end

require "openssl/x509"
require "openssl/ssl"
