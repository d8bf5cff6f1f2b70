# frozen_string_literal: true

require "openssl/der"

module OpenSSL
  # Public and private keys.
  #
  # A key holds a "material" of its algorithm, which never changes. Each kind answers the same messages: oid, algorithm (its
  # identifier, in DER), public_bytes, private_bytes (nil in a public key), bits, text, and the operations that it has.
  module PKey
    class PKeyError < OpenSSLError; end
    RSAError = ECError = DSAError = DHError = PKeyError

    # What materials share.
    class Material
      def self.from_public(der) = DER.read(der).then { |info| kind(info[0]).read_public(info[0], info[1].bits) }
      def self.from_private(der) = DER.read(der).then { |info| kind(info[1]).read_private(info[1], info[2].octets) }

      def self.kind(algorithm)
        case algorithm[0].oid
        when "rsaEncryption" then RSAMaterial
        when "id-ecPublicKey" then ECMaterial
        when "ED25519", "X25519" then RawMaterial
        else raise NotImplementedError, "garv has no #{algorithm[0].oid} keys"
        end
      end

      def public_info = DER.sequence(algorithm, DER.bits(public_bytes))
      def private_info = DER.sequence(DER.integer(0), algorithm, DER.octets(private_bytes || raise(PKeyError, "private key is needed")))
      def sign(digest, text, options) = sign_raw(digest ||= "SHA256", Digest.digest(digest, text), options)
      def verify(digest, signature, text, options) = verify_raw(digest ||= "SHA256", signature, Digest.digest(digest, text), options)
      def derive(peer) = Primitives.derive(private_info, peer.public_info)

      %i[sign_raw verify_raw verify_recover encrypt decrypt raw_private raw_public].each do |name|
        define_method(name) { |*| raise PKeyError, "operation not supported for this keytype" }
      end

      private

      def refuse(options) = options.empty? || raise(PKeyError, "command not supported: #{options.keys.first}")
      def field(title, bytes) = "#{title}:\n#{DER.hex_lines(bytes, 15, 4)}"
    end

    class PKey
      def initialize = raise(TypeError, "OpenSSL::PKey::PKey can't be instantiated directly; see docs")
      def oid = material.oid.dup
      def inspect = "#{Kernel.instance_method(:to_s).bind_call(self).chop} oid=#{oid}>"
      def to_text = material.text
      def public_to_der = material.public_info
      def public_to_pem = PEM.write("PUBLIC KEY", public_to_der)
      def private_to_der(cipher = nil, password = nil, &) = Envelope.seal(material.private_info, cipher, password, &)

      def private_to_pem(cipher = nil, password = nil, &)
        PEM.write("#{"ENCRYPTED " if cipher}PRIVATE KEY", private_to_der(cipher, password, &))
      end

      def raw_private_key = material.raw_private
      def raw_public_key = material.raw_public
      def derive(peer) = DER.as(PKeyError) { material.derive(key(peer).material) }
      def sign(digest, text, options = nil) = run(:sign, digest, [text], options)
      def sign_raw(digest, text, options = nil) = run(:sign_raw, digest, [text], options)
      def verify(digest, signature, text, options = nil) = run(:verify, digest, [signature, text], options)
      def verify_raw(digest, signature, text, options = nil) = run(:verify_raw, digest, [signature, text], options)
      def verify_recover(digest, signature, options = nil) = run(:verify_recover, digest, [signature], options)
      def encrypt(text, options = nil) = run(:encrypt, nil, [text], options)
      def decrypt(text, options = nil) = run(:decrypt, nil, [text], options)

      def compare?(other)
        key(other).oid == oid ? material.public_bytes == other.material.public_bytes : raise(TypeError, "cannot match different PKey types")
      end

      # garv 0adea4a gave this class to every key that it read, with this method.
      def to_pem = @pem&.dup || raise(NoMethodError, "undefined method 'to_pem' for an instance of #{self.class}")

      protected

      def material = @material ||= Envelope.open(@pem || raise(PKeyError, "key is not set")) # garv 0adea4a dumped @pem

      private

      def key(other) = other.is_a?(PKey) ? other : raise(TypeError, "wrong argument type #{other.class} (expected OpenSSL/EVP_PKEY)")

      def run(operation, digest, texts, options)
        raise TypeError, "wrong argument type #{options.class} (expected Hash)" unless options.nil? || options.is_a?(Hash)

        settings = options.to_h { |name, value| [name.to_s, value.to_s] } if options
        bytes = texts.map { |text| Primitives.bytes(text) }
        DER.as(PKeyError) { material.public_send(operation, digest && Primitives.hash_name(digest), *bytes, settings || {}) }
      end
    end

    # The formats that RSA and EC keys had before PKCS #8.
    module Traditional
      def private? = !material.private_bytes.nil?
      def to_der = private? ? material.traditional : public_to_der

      def export(cipher = nil, password = nil, &)
        private? ? Envelope.seal_pem("#{is_a?(RSA) ? "RSA" : "EC"} PRIVATE KEY", to_der, cipher, password, &) : public_to_pem
      end
      alias to_pem export

      private

      def immutable(*) = raise(PKeyError, "pkeys are immutable on OpenSSL 3.0")

      def read(input, password, kind, &)
        @material = Envelope.open(input, password, &) || raise(PKeyError, "Neither PUB key nor PRIV key")
        raise PKeyError, "incorrect pkey type: #{@material.oid}" unless @material.is_a?(kind)
      end
    end

    %i[DSA DH].each do |name|
      type = const_set(name, Class.new(PKey))
      %i[new generate].each { |maker| type.define_singleton_method(maker) { |*| raise NotImplementedError, "garv has no #{name} keys" } }
    end

    module_function

    def read(input, password = nil, &) = (Envelope.open(input, password, &) or raise PKeyError, "Could not parse PKey").key
    def new_raw_private_key(type, bytes) = RawMaterial.new(type.to_s.upcase, Primitives.bytes(bytes), nil).key
    def new_raw_public_key(type, bytes) = RawMaterial.new(type.to_s.upcase, nil, Primitives.bytes(bytes)).key

    def generate_parameters(type, options = nil)
      raise NotImplementedError, "garv makes parameters only for EC" unless type.to_s.casecmp?("EC")

      EC.new(EC::Group.new(options.to_h.transform_keys(&:to_s).fetch("ec_paramgen_curve") { raise PKeyError, "no parameters set" }.to_s))
    end

    def generate_key(type, options = nil, &)
      return EC.generate(type.group) if type.is_a?(EC)

      name = type.is_a?(PKey) ? type.oid.sub("rsaEncryption", "RSA") : type.to_s.upcase
      settings = (options || {}).to_h { |key, value| [key.to_s, value.to_s] }
      unknown = settings.keys - { "RSA" => %w[rsa_keygen_bits rsa_keygen_pubexp], "EC" => %w[ec_paramgen_curve] }.fetch(name, [])
      raise PKeyError, "command not supported: #{unknown[0]}" if unknown.any?

      case name
      when "RSA"
        RSA.generate(Integer(settings.fetch("rsa_keygen_bits", 2048)), Integer(settings.fetch("rsa_keygen_pubexp", 65_537)), &)
      when "EC" then EC.generate(OpenSSL::PKey.generate_parameters(name, settings).group)
      when "DSA", "DH", "ED448", "X448", "HMAC", "RSA-PSS" then raise NotImplementedError, "garv has no #{name} keys"
      else RawMaterial.new(name, Random.random_bytes(32), nil).key
      end
    end

    # Ed25519 and X25519 (RFC 8410), whose keys are plain bytes.
    class RawMaterial < Material
      attr_reader :oid

      def self.read_public(algorithm, bytes) = new(algorithm[0].oid, nil, bytes)
      def self.read_private(algorithm, bytes) = new(algorithm[0].oid, DER.read(bytes).octets, nil)

      def initialize(oid, secret, point)
        raise PKeyError, "algorithm #{oid} not found" unless %w[ED25519 X25519].include?(oid)
        raise PKeyError, "invalid key length" unless (secret || point).size == 32

        @oid, @secret, @point = oid, secret, point
      end

      def key = PKey.allocate.tap { |key| key.instance_variable_set(:@material, self) }
      def bits = 256
      def algorithm = DER.sequence(DER.oid(oid))
      def public_bytes = @point ||= DER.read(Primitives.public_key(private_info))[1].bits
      def private_bytes = @secret && DER.octets(@secret)
      def raw_public = public_bytes.dup
      def raw_private = @secret&.dup || raise(PKeyError, "private key is needed")
      def text = "#{oid} #{@secret ? "Private-Key:\n#{field("priv", @secret)}" : "Public-Key:\n"}#{field("pub", public_bytes)}"
      def sign(digest, text, options) = plain(digest, options) && Primitives.sign(private_info, text, nil, nil)
      def verify(digest, signature, text, options) = plain(digest, options) && Primitives.verify(public_info, text, signature)

      private

      def plain(digest, options) = digest ? raise(PKeyError, "invalid digest") : refuse(options)
    end
  end
end

%w[envelope rsa ec curves].each { |part| require "openssl/pkey/#{part}" }
OpenSSL::PKey.private_constant :Material, :RawMaterial, :RSAMaterial, :ECMaterial, :Envelope, :Traditional
