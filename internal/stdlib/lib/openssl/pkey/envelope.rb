# frozen_string_literal: true

module OpenSSL
  module PKey
    # Finds a key in DER or PEM, and encrypts or decrypts it with a password.
    module Envelope
      class << self
        # The material of the first private key, or else of a public key or a curve. It is nil if there is none.
        def open(input, password = nil, &)
          text = DER.source(input)
          blocks = (PEM.der?(text) ? [] : PEM.blocks(text)).select { |label,| label.end_with?(" KEY", "EC PARAMETERS") }
          blocks = blocks.sort_by.with_index { |(label), i| [%w[PRIVATE PUBLIC EC].index { |word| label.include?(word) } || 3, i] }
          _, der, headers = blocks.first || [nil, text, ""]
          cipher, iv = headers.match(/^DEK-Info: *([\w-]+),(\h+)/)&.captures
          der = finish(pem_cipher(cipher, :decrypt, ask(password, false, &), [iv].pack("H*")), der) if cipher
          material(der, password, &)
        rescue DER::Malformed, Primitives::Failure, Cipher::CipherError, EC::Group::Error, EC::Point::Error
          nil
        end

        # PKCS #8, encrypted by PBES2 (RFC 8018) if there is a cipher.
        def seal(info, cipher, password, &)
          return info unless cipher

          cipher = Cipher.new(name_of(cipher)).encrypt
          raise PKeyError, "unsupported cipher for a key: #{cipher.name}" unless OIDs.dotted(cipher.name)

          salt, rounds, iv = Random.random_bytes(16), 2048, cipher.random_iv
          cipher.key = KDF.pbkdf2_hmac(ask(password, true, &), salt:, iterations: rounds, length: cipher.key_len, hash: "SHA256")
          settings = DER.sequence(DER.octets(salt), DER.integer(rounds), DER.sequence(DER.oid("hmacWithSHA256"), DER::NULL))
          scheme = DER.sequence(DER.sequence(DER.oid("PBKDF2"), settings), DER.sequence(DER.oid(cipher.name), DER.octets(iv)))
          DER.sequence(DER.sequence(DER.oid("PBES2"), scheme), DER.octets(finish(cipher, info)))
        end

        # PEM's own, older encryption (RFC 1423).
        def seal_pem(label, der, cipher, password, &)
          return PEM.write(label, der) unless cipher

          kind = Cipher.new(name_of(cipher))
          raise PKeyError, "unsupported cipher for a key: #{kind.name}" if kind.iv_len < 8 || kind.authenticated?

          iv = Random.random_bytes(kind.iv_len)
          headers = "Proc-Type: 4,ENCRYPTED\nDEK-Info: #{kind.name},#{iv.unpack1("H*").upcase}\n\n"
          PEM.write(label, finish(pem_cipher(kind.name, :encrypt, ask(password, true, &), iv), der), headers)
        end

        private

        def name_of(cipher) = cipher.is_a?(Cipher) ? cipher.name : cipher
        def finish(cipher, text) = cipher.update(text) + cipher.final

        def ask(password, writing)
          password ||= yield(writing) if block_given?
          password ? Primitives.bytes(password) : raise(PKeyError, "a password is needed for this key")
        end

        def pem_cipher(name, direction, password, iv)
          cipher = Cipher.new(name).public_send(direction)
          raise DER::Malformed, "bad iv" unless iv.size == cipher.iv_len

          cipher.pkcs5_keyivgen(password, iv[0, 8], 1)
          cipher.tap { cipher.iv = iv }
        end

        # The formats differ in the tags of their first fields.
        def material(der, password, &)
          node = DER.read(der)
          return ECMaterial.new(EC::Group.new(der), nil, nil) if node.tag == 0x06

          case node.children.map(&:tag)
          in [0x30, 0x03] then Material.from_public(der)
          in [0x30, 0x04] then Material.from_private(unseal(node, ask(password, false, &)))
          in [0x02, 0x30, 0x04, *] then Material.from_private(der)
          in [0x02, 0x04, *] then ECMaterial.read_private(nil, der)
          in [0x02, 0x02] then RSAMaterial.read_public(nil, der)
          in [0x02, *] => tags if tags.size == 9 then RSAMaterial.read_private(nil, der)
          else nil
          end
        end

        def unseal(node, password)
          derivation, encryption = node[0][1].children
          unless node[0][0].oid == "PBES2" && derivation[0].oid == "PBKDF2"
            raise NotImplementedError, "garv reads keys that are encrypted by PBES2 with PBKDF2 only"
          end

          cipher, settings = Cipher.new(encryption[0].oid).decrypt, derivation[1]
          hash = settings.tagged(0x30)&.[](0)&.oid&.delete_prefix("hmacWith") || "SHA1"
          cipher.key = KDF.pbkdf2_hmac(password, salt: settings[0].octets, iterations: settings[1].integer, length: cipher.key_len, hash:)
          cipher.iv = encryption[1].octets
          finish(cipher, node[1].octets)
        end
      end
    end
  end
end
