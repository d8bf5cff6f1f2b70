# frozen_string_literal: true

require "openssl" unless defined?(OpenSSL::Marshal)

module OpenSSL
  # A hash function chosen by name.
  class Digest < ::Digest::Class
    class DigestError < OpenSSLError; end

    nist = %w[SHA256 SHA384 SHA512 SHA224 SHA512-224 SHA512-256 SHA3-224 SHA3-256 SHA3-384 SHA3-512]
    OIDS = {
      "MD4" => "1.2.840.113549.2.4", "MD5" => "1.2.840.113549.2.5", "SHA1" => "1.3.14.3.2.26", "RIPEMD160" => "1.3.36.3.2.1",
      "BLAKE2b512" => "1.3.6.1.4.1.1722.12.2.1.16", "BLAKE2s256" => "1.3.6.1.4.1.1722.12.2.2.8",
      **nist.each.with_index(1).to_h { |name, i| [name, "2.16.840.1.101.3.4.2.#{i}"] }
    }.freeze
    SPELLINGS = OIDS.keys.to_h { |name| [name.upcase.delete("-"), name] }.merge(OIDS.invert, "RMD160" => "RIPEMD160").freeze
    private_constant :OIDS, :SPELLINGS

    # The usual name of a function that is given as a Digest, or as "sha-256", "SHA2-256", "RSA-SHA256" or an OID.
    def Primitives.hash_name(function)
      return function.name if function.is_a?(OpenSSL::Digest)

      text = bytes(function)
      SPELLINGS[text] || SPELLINGS[text.upcase.sub(/\ARSA-|WITHRSA(?:ENCRYPTION)?\z/, "").sub("SHA2-", "SHA").delete("-/")] or
        raise DigestError, "unsupported digest algorithm: #{function}"
    end

    def Primitives.hash_oid(name) = OIDS.fetch(name)

    def self.digest(name, text) = Primitives.hasher(Primitives.hash_name(name)).update(text).digest!
    def self.digests = OIDS.keys.map(&:downcase).sort

    def initialize(name, text = nil)
      @name = Primitives.hash_name(name)
      @state = Primitives.hasher(@name)
      update(text) if text
    end

    def name = @name.dup
    def update(text) = @state.update(text) && self
    alias << update
    def reset = @state.reset && self
    def block_length = @state.block_length
    def digest_length = @state.digest_length

    %w[MD4 MD5 RIPEMD160 SHA1 SHA224 SHA256 SHA384 SHA512].each do |algorithm|
      kind = const_set(algorithm, ::Class.new(self) { define_method(:initialize) { |text = nil| super(algorithm, text) } })
      kind.define_singleton_method(:digest) { |text| new(text).digest }
    end

    class Digest < self; end
    deprecate_constant :Digest

    private

    def finish = @state.digest!
    def initialize_copy(_other) = (@state = @state.dup)
  end
end
