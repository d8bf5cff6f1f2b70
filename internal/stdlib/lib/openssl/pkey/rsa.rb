# frozen_string_literal: true

module OpenSSL
  module PKey
    # RSA (RFC 8017). Go does the usual private operations, in constant time. Public ones and the rare paddings are here.
    class RSAMaterial < Material
      NAMES = %w[n e d p q dmp1 dmq1 iqmp].freeze
      OPTIONS = %w[rsa_padding_mode rsa_pss_saltlen rsa_mgf1_md rsa_oaep_md rsa_oaep_label].freeze
      MAX_BITS = 16_384
      attr_reader :numbers

      def self.read_public(_algorithm, der) = new(*DER.read(der).then { |key| [key[0].integer, key[1].integer] })
      def self.read_private(_algorithm, der) = new(*DER.read(der).then { |key| (1..8).map { |i| key[i].integer } })

      def self.generate(bits, exponent, &)
        raise PKeyError, "key size must be from 512 to #{MAX_BITS} bits" unless bits.between?(512, MAX_BITS)
        raise PKeyError, "bad e value" unless exponent.odd? && exponent > 1

        q, p = [bits / 2, bits - (bits / 2)].map { |size| prime(size, exponent, &) }.sort
        d = Primitives.inverse(exponent, (p - 1).lcm(q - 1))
        new(p * q, exponent, d, p, q, d % (p - 1), d % (q - 1), Primitives.inverse(q, p))
      end

      def self.prime(bits, exponent)
        0.step do |attempt|
          yield 0, attempt if block_given?
          number = BN.rand(bits, 1, true).to_i
          break number if exponent.gcd(number - 1) == 1 && Primitives.prime?(number)
        end
      end

      def initialize(*numbers)
        @numbers = numbers
        @n, @e, @d = numbers
        raise DER::Malformed, "invalid RSA key" unless @n.positive? && @e.positive? && bits <= MAX_BITS && @e < @n
      end

      def key = RSA.allocate.tap { |key| key.instance_variable_set(:@material, self) }
      def oid = "rsaEncryption"
      def bits = @n.bit_length
      def algorithm = DER.sequence(DER.oid(oid), DER::NULL)
      def public_bytes = DER.sequence(DER.integer(@n), DER.integer(@e))
      def private_bytes = (DER.sequence(*[0, *numbers].map { |number| DER.integer(number) }) if @d)
      alias traditional private_bytes

      def text
        titles = @d ? %w[modulus publicExponent privateExponent prime1 prime2 exponent1 exponent2 coefficient] : %w[Modulus Exponent]
        fields = titles.zip(numbers).map do |title, number|
          number < 2**64 ? "#{title}: #{number} (0x#{number.to_s(16)})\n" : field(title, DER.twos_complement(number))
        end
        "#{@d ? "Private-Key: (#{bits} bit, 2 primes)" : "Public-Key: (#{bits} bit)"}\n#{fields.join}"
      end

      def sign_raw(digest, text, options)
        case padding(options, "pkcs1", "pss", "none")
        when "pkcs1"
          bits < 1024 ? private_raw(signature_block(digest, text)) : Primitives.sign(private_info, digest_info(digest, text), nil, nil)
        when "pss" then sign_pss(digest || "SHA1", text, options)
        else private_raw(text)
        end
      end

      def verify_raw(digest, signature, text, options)
        mode = padding(options, "pkcs1", "pss", "none")
        return false unless fits?(signature)
        return verify_pss(digest || "SHA1", public_raw(signature), text, options) if mode == "pss"

        public_raw(signature) == (mode == "none" ? text : signature_block(digest, text))
      end

      def verify_recover(digest, signature, options)
        block = public_raw(signature)
        return block if padding(options, "pkcs1", "none") == "none"

        text = block[/\A\x00\x01\xff{8,}\x00(.*)/mn, 1] or raise PKeyError, "padding check failed"
        digest ? DER.read(text)[1].octets.tap { |hash| raise PKeyError, "bad signature" if digest_info(digest, hash) != text } : text
      end

      def encrypt(_digest, text, options)
        case padding(options, "pkcs1", "oaep", "none")
        when "pkcs1" then public_raw("\0\2".b + Array.new(room(text, 11) + 8) { BN.rand_range(255).to_i + 1 }.pack("C*") + "\0" + text)
        when "oaep" then public_raw(oaep_block(text, *oaep(options)))
        else public_raw(text)
        end
      end

      def decrypt(_digest, text, options)
        mode = padding(options, "pkcs1", "oaep", "none")
        mode == "none" ? private_raw(text) : Primitives.decrypt(private_info, text, *(mode == "oaep" ? oaep(options) : [nil] * 3))
      end

      private

      def size = bits.ceildiv(8)
      def fits?(block) = block.size == size && Primitives.number(block) < @n
      def number(block) = fits?(block) ? Primitives.number(block) : raise(PKeyError, "data does not fit the modulus")

      def room(text, overhead)
        raise PKeyError, "data too large for key size" if text.size + overhead > size

        size - text.size - overhead
      end

      def public_raw(block) = Primitives.octets(number(block).pow(@e, @n), size)
      def signature_block(digest, text) = digest_info(digest, text).then { |info| "\0\1#{"\xFF" * (room(info, 11) + 8)}\0".b + info }
      def mask_hash(options, otherwise) = Primitives.hash_name(options["rsa_mgf1_md"] || otherwise)

      def padding(options, *known)
        refuse(options.except(*OPTIONS))
        mode = options.fetch("rsa_padding_mode", "pkcs1")
        known.include?(mode) ? mode : raise(PKeyError, "illegal or unsupported padding mode")
      end

      # The input is blinded, so that the time taken does not depend on what an attacker has chosen.
      def private_raw(block)
        raise PKeyError, "private key is needed" unless @d

        blind = BN.rand_range(@n).to_i
        unblind = Primitives.inverse(blind, @n) or raise PKeyError, "invalid RSA key"
        Primitives.octets((number(block) * blind.pow(@e, @n)).pow(@d, @n) * unblind % @n, size)
      end

      def digest_info(digest, hash)
        return hash unless digest
        raise PKeyError, "invalid digest length" unless hash.size == Digest.new(digest).size

        DER.sequence(DER.sequence(DER.oid(Primitives.hash_oid(digest)), DER::NULL), DER.octets(hash))
      end

      # MGF1.
      def masked(text, seed, digest)
        stream = "".b
        0.step { |counter| stream.size < text.size ? stream << Digest.digest(digest, seed + [counter].pack("N")) : break }
        Primitives.xor(text, stream)
      end

      def oaep(options)
        digest = Primitives.hash_name(options["rsa_oaep_md"] || "SHA1")
        [digest, mask_hash(options, digest), [options["rsa_oaep_label"].to_s.delete(":")].pack("H*")]
      end

      def oaep_block(text, digest, mask, label)
        label = Digest.digest(digest, label)
        seed = Random.random_bytes(label.size)
        body = masked(label + ("\0" * room(text, (2 * label.size) + 2)) + "\1" + text, seed, mask)
        "\0".b + masked(seed, body, mask) + body
      end

      # A PSS block has one bit fewer than the modulus. Its body is all but the hash and the last byte.
      def body_size(hash) = (bits - 1).ceildiv(8) - hash.size - 1
      def clipped(body) = body.tap { body.setbyte(0, body.getbyte(0) & (0xff >> ((1 - bits) % 8))) }
      def salted(digest, hash, salt) = Digest.digest(digest, ("\0".b * 8) + hash + salt)

      # It is nil where any length will do.
      def salt_size(hash, options)
        choice = options.fetch("rsa_pss_saltlen", "auto")
        { "digest" => hash.size, "-1" => hash.size, "max" => body_size(hash) - 1, "-3" => body_size(hash) - 1, "auto" => nil, "-2" => nil }
          .fetch(choice) { choice.match?(/\A\d+\z/) ? choice.to_i : raise(PKeyError, "invalid salt length") }
      end

      def sign_pss(digest, hash, options)
        length = salt_size(hash, options) || (body_size(hash) - 1)
        raise PKeyError, "data too large for key size" unless length.between?(0, body_size(hash) - 1)
        if length.positive? && bits >= 1024 && mask_hash(options, digest) == digest
          return Primitives.sign(private_info, hash, digest, length)
        end

        salt = Random.random_bytes(length)
        seal = salted(digest, hash, salt)
        body = clipped(masked(("\1".b + salt).rjust(body_size(hash), "\0"), seal, mask_hash(options, digest)))
        private_raw((body + seal + "\xBC".b).rjust(size, "\0"))
      end

      def verify_pss(digest, block, hash, options)
        return false unless body_size(hash).positive? && block.getbyte(-1) == 0xbc && Primitives.number(block).bit_length < bits

        body, seal = block[-(body_size(hash) + hash.size + 1)..].unpack("a#{body_size(hash)}a#{hash.size}")
        salt = clipped(masked(body, seal, mask_hash(options, digest)))[/\A\x00*\x01(.*)/mn, 1]
        !salt.nil? && [nil, salt.size].include?(salt_size(hash, options)) && salted(digest, hash, salt) == seal
      end
    end

    class RSA < PKey
      include Traditional
      include OpenSSL::Marshal
      PKCS1_PADDING = 1
      SSLV23_PADDING = 2
      NO_PADDING = 3
      PKCS1_OAEP_PADDING = 4

      def self.generate(bits, exponent = 65_537, &) = new(bits.to_int, exponent, &)

      def initialize(source = nil, detail = nil, &block)
        raise ArgumentError, "OpenSSL::PKey::RSA.new cannot be called without arguments; pkeys are immutable with OpenSSL 3.0" unless source

        if source.is_a?(Integer)
          @material = RSAMaterial.generate(source, (detail || 65_537).to_i, &block)
        else
          read(source, detail, RSAMaterial, &block)
        end
      end

      alias to_s export
      def public? = true
      def public_key = RSAMaterial.new(*material.numbers.first(2)).key
      def params = RSAMaterial::NAMES.to_h { |name| [name, public_send(name)] }
      def public_encrypt(text, padding = PKCS1_PADDING) = encrypt(text, mode(padding))
      def private_decrypt(text, padding = PKCS1_PADDING) = decrypt(text, mode(padding))
      def private_encrypt(text, padding = PKCS1_PADDING) = sign_raw(nil, text, mode(padding))
      def public_decrypt(text, padding = PKCS1_PADDING) = verify_recover(nil, text, mode(padding))
      def sign_pss(digest, text, salt_length:, mgf1_hash:) = sign(digest, text, pss(salt_length, mgf1_hash))
      def verify_pss(digest, signature, text, salt_length:, mgf1_hash:) = verify(digest, signature, text, pss(salt_length, mgf1_hash))

      RSAMaterial::NAMES.each_with_index { |name, i| define_method(name) { material.numbers[i]&.to_bn } }
      %i[set_key set_factors set_crt_params].each { |name| define_method(name) { |*| immutable } }

      private

      def mode(padding) = { rsa_padding_mode: { PKCS1_PADDING => "pkcs1", NO_PADDING => "none", PKCS1_OAEP_PADDING => "oaep" }[padding] }
      def pss(salt, mask) = { rsa_padding_mode: "pss", rsa_pss_saltlen: salt, rsa_mgf1_md: Primitives.hash_name(mask) }
    end
  end
end
