# frozen_string_literal: true

require "openssl" unless defined?(OpenSSL::Marshal)

module OpenSSL
  # Deriving keys from passwords and other secrets.
  module KDF
    class KDFError < OpenSSLError; end

    module_function

    def pbkdf2_hmac(password, salt:, iterations:, length:, hash:)
      Primitives.as(KDFError) { Primitives.pbkdf2(Primitives.hash_name(hash), password, salt, iterations, length) }
    end

    # N cannot be the name of a parameter.
    def scrypt(password, **settings)
      names = %i[salt N r p length]
      { missing: names - settings.keys, unknown: settings.keys - names }.each do |fault, keys|
        raise ArgumentError, "#{fault} keyword#{"s" if keys.size > 1}: #{keys.map(&:inspect).join(", ")}" if keys.any?
      end
      Primitives.as(KDFError) { Primitives.scrypt(password, *settings.values_at(*names)) }
    end

    # RFC 5869.
    def hkdf(secret, salt:, info:, length:, hash:)
      key = HMAC.digest(hash, salt, secret)
      raise KDFError, "length is too long" if length > 255 * key.bytesize
      raise ArgumentError, "length must be non-negative" if length.negative?

      block = "".b
      blocks = (1..length.ceildiv(key.bytesize)).map { |i| block = HMAC.digest(hash, key, block + Primitives.bytes(info) + i.chr) }
      blocks.join.b.byteslice(0, length)
    end
  end

  module PKCS5
    module_function

    def pbkdf2_hmac(password, salt, iterations, length, hash) = KDF.pbkdf2_hmac(password, salt:, iterations:, length:, hash:)
    def pbkdf2_hmac_sha1(password, salt, iterations, length) = KDF.pbkdf2_hmac(password, salt:, iterations:, length:, hash: "SHA1")
  end
end
