# frozen_string_literal: true

require "openssl" unless defined?(OpenSSL::Marshal)

module OpenSSL
  # A keyed hash (RFC 2104).
  class HMAC
    def self.digest(function, key, text) = Primitives.mac(Primitives.hash_name(function), key).update(text).digest!
    def self.hexdigest(...) = digest(...).unpack1("H*")
    def self.base64digest(...) = [digest(...)].pack("m0")

    def initialize(key, function) = @state = Primitives.mac(Primitives.hash_name(function), key)
    def update(text) = @state.update(text) && self
    alias << update
    def reset = @state.reset && self
    def digest = @state.digest
    def hexdigest = digest.unpack1("H*")
    alias to_s hexdigest
    alias inspect hexdigest
    def base64digest = [digest].pack("m0")
    def ==(other) = other.is_a?(HMAC) && Primitives.same?(digest, other.digest)

    private

    def initialize_copy(_other) = (@state = @state.dup)
  end
end
