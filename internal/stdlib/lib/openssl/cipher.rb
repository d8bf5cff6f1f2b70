# frozen_string_literal: true

require "openssl" unless defined?(OpenSSL::Marshal)

module OpenSSL
  # Symmetric encryption. The settings are here; a mode object, made at the first use, has the progress through a message.
  class Cipher
    class CipherError < OpenSSLError; end
    class AuthTagError < CipherError; end

    Kind = Struct.new(:name, :algorithm, :mode, :key_len, :iv_len, :unit)
    KINDS = [
      *[16, 24, 32].product(%w[cbc ecb cfb ofb ctr gcm ccm]).map do |size, mode|
        Kind.new("AES-#{size * 8}-#{mode.upcase}", "aes", mode, size, { "ecb" => 0, "gcm" => 12, "ccm" => 7 }.fetch(mode, 16), 16)
      end,
      *{ "EDE" => 16, "EDE3" => 24 }.to_a.product(%w[cbc ecb cfb ofb]).map do |(keys, size), mode|
        Kind.new("DES-#{keys}-#{mode.upcase}", "des", mode, size, mode == "ecb" ? 0 : 8, 8)
      end,
      Kind.new("ChaCha20", "chacha20", "stream", 32, 16, 64), Kind.new("ChaCha20-Poly1305", "chacha20", "poly1305", 32, 12, 64)
    ].to_h { |kind| [kind.name.downcase, kind.freeze] }.freeze
    ALIASES = {
      "des3" => "des-ede3-cbc", "des-ede" => "des-ede-ecb", "des-ede3" => "des-ede3-ecb",
      **[128, 192, 256].to_h { |bits| ["aes#{bits}", "aes-#{bits}-cbc"] },
      **[128, 192, 256].product(%w[gcm ccm]).to_h { |bits, mode| ["id-aes#{bits}-#{mode}", "aes-#{bits}-#{mode}"] }
    }.freeze
    private_constant :Kind, :KINDS, :ALIASES

    def self.ciphers = (KINDS.keys + ALIASES.keys).sort

    attr_reader :iv_len

    def initialize(name)
      raise "Cipher already initialized!" if @kind

      spelled = Primitives.bytes(name).downcase
      @kind = KINDS[ALIASES.fetch(spelled, spelled)] or raise CipherError, "unsupported cipher algorithm: #{name}"
      @iv_len = kind.iv_len
      @padding = true
    end

    def name = kind.name.dup
    def key_len = kind.key_len
    def block_size = %w[cbc ecb].include?(kind.mode) ? kind.unit : 1
    def authenticated? = %w[gcm ccm poly1305].include?(kind.mode)
    def encrypt = direct(true)
    def decrypt = direct(false)
    def random_key = self.key = Random.random_bytes(key_len)
    def random_iv = self.iv = Random.random_bytes(iv_len)
    def reset = tap { @mode = nil }
    def final = Primitives.as(CipherError) { authenticated? ? mode.final(@tag) : mode.final(@padding) }

    def update(text, buffer = nil)
      output = Primitives.as(CipherError) { mode.update(Primitives.bytes(text), authenticated? ? @tag : @padding) }
      buffer ? buffer.replace(output) : output
    end

    def key=(key)
      @key = sized(key, key_len, "key")
      reset
    end

    def iv=(iv)
      @iv = sized(iv, iv_len, "iv")
      reset
    end

    def key_len=(size)
      raise CipherError, "invalid key length" unless size == key_len
    end

    def iv_len=(size)
      raise CipherError, "cipher does not support AEAD" unless authenticated?
      raise CipherError, "unable to set IV length" unless { "gcm" => 1..128, "ccm" => 7..13, "poly1305" => 12..12 }[kind.mode].cover?(size)

      @iv_len, @iv, @mode = size, nil, nil
    end

    def padding=(wanted)
      @padding = wanted.to_int != 0
    end

    def auth_data=(text)
      raise CipherError, "AEAD not supported by this cipher" unless authenticated?

      mode.associate(Primitives.bytes(text))
    end

    def auth_tag=(tag)
      tag = Primitives.bytes(tag)
      raise CipherError, "authentication tag not supported by this cipher" unless authenticated?
      raise CipherError, "unable to set AEAD tag" if @encrypting || !tag.size.between?(1, 16)

      @tag = tag
    end

    def auth_tag_len=(size)
      raise CipherError, "AEAD not supported by this cipher" unless authenticated?
      raise CipherError, "unable to set authentication tag length" unless size.between?(1, 16)

      @tag_len = size
    end

    def auth_tag(size = @tag_len || (kind.mode == "ccm" ? 12 : 16))
      raise CipherError, "authentication tag not supported by this cipher" unless authenticated?

      tag = @mode&.tag if @encrypting
      tag && size.between?(1, tag.size) ? tag[0, size] : raise(CipherError, "retrieving the authentication tag failed")
    end

    def ccm_data_len=(size)
      kind.mode == "ccm" ? mode.expected_size = size : raise(CipherError, "cipher is not CCM")
    end

    # OpenSSL's EVP_BytesToKey.
    def pkcs5_keyivgen(password, salt = nil, iterations = 2048, digest = "MD5")
      raise CipherError, "salt must be an 8-octet string" if salt && salt.bytesize != 8
      raise ArgumentError, "iterations must be a positive integer" unless iterations.positive?

      material = block = "".b
      while material.size < key_len + iv_len
        block = iterations.times.inject(block + password.b + salt.to_s.b) { |text, _| Digest.digest(digest, text) }
        material += block
      end
      self.key, self.iv = material.unpack("a#{key_len}a#{iv_len}")
      nil
    end

    %w[AES BF CAST5 DES IDEA RC2 RC4 RC5].each do |family|
      const_set(family, Class.new(self) { define_method(:initialize) { |*details| super([family, *details].join("-")) } })
    end
    [128, 192, 256].each do |bits|
      const_set(:"AES#{bits}", Class.new(self) { define_method(:initialize) { |mode = "CBC"| super("AES-#{bits}-#{mode}") } })
    end

    class Cipher < self; end
    deprecate_constant :Cipher

    private

    def kind = @kind || raise("Cipher not initialized!")
    def initialize_copy(_other) = (@mode = @mode&.dup)

    def sized(text, size, title)
      bytes = Primitives.bytes(text)
      bytes.size == size ? bytes : raise(ArgumentError, "#{title} must be #{size} bytes")
    end

    def direct(encrypting)
      @encrypting, @key, @tag = encrypting, nil, nil
      reset
    end

    def mode
      raise CipherError, "key not set" unless kind && @key
      raise CipherError, "iv not set" if authenticated? && !@iv # these modes fail utterly if one is used twice

      key = kind.name.start_with?("DES-EDE-") ? @key + @key[0, 8] : @key
      type = { "cbc" => Blocks, "ecb" => Blocks, "gcm" => GCM, "ccm" => CCM, "poly1305" => Poly1305 }.fetch(kind.mode, Stream) unless @mode
      @mode ||= type.new(kind, @encrypting, key, @iv || ("\0".b * iv_len), @tag_len)
    end
  end
end

require "openssl/cipher_modes"
