# frozen_string_literal: true

module OpenSSL
  module PKey
    # A key on one of NIST's curves (RFC 5915). With neither secret nor point, it is only the choice of a curve.
    class ECMaterial < Material
      attr_reader :group, :secret

      def self.read_public(algorithm, bytes)
        group = EC::Group.new(algorithm[1].to_der)
        new(group, nil, EC::Point.new(group, bytes))
      end

      def self.read_private(algorithm, der)
        key = DER.read(der)
        group = EC::Group.new((key.tagged(0xa0)&.[](0) || algorithm&.[](1) || raise(DER::Malformed, "missing parameters")).to_der)
        new(group, Primitives.number(key[1].octets), key.tagged(0xa1)&.then { |point| EC::Point.new(group, point[0].bits) })
      end

      def initialize(group, secret, point)
        raise NotImplementedError, "garv has keys only on the curves of EC.builtin_curves" unless group.curve_name

        @group, @secret, @point = group.dup, secret, point
      end

      def key = EC.allocate.tap { |key| key.instance_variable_set(:@material, self) }
      def oid = "id-ecPublicKey"
      def bits = group.degree
      def point = @point ||= secret && own_point
      def own_point = EC::Point.new(group, DER.read(Primitives.public_key(private_info(false)))[1].bits)
      def algorithm = DER.sequence(DER.oid(oid), DER.oid(group.curve_name))
      def public_bytes = (point or raise PKeyError, "public key is not set").to_octet_string(:uncompressed)
      def private_bytes = secret && structure(nil, true)
      def traditional = structure(DER.element(0xa0, DER.oid(group.curve_name)), true)
      def private_info(whole = true) = whole ? super() : DER.sequence(DER.integer(0), algorithm, DER.octets(structure(nil, false)))
      def sign_raw(_digest, text, options) = refuse(options) && Primitives.sign(private_info, text, nil, nil)
      def verify_raw(_digest, signature, text, options) = refuse(options) && Primitives.verify(public_info, text, signature)

      def text
        fields = "#{field("priv", scalar) if secret}#{field("pub", public_bytes) if point}"
        "#{secret ? "Private" : "Public"}-Key: (#{bits} bit)\n#{fields}#{group.to_text}"
      end

      private

      def scalar = Primitives.octets(secret, [group.order.num_bytes, secret.to_bn.num_bytes].max)

      def structure(curve, with_point)
        DER.sequence(DER.integer(1), DER.octets(scalar), curve, (DER.element(0xa1, DER.bits(public_bytes)) if with_point))
      end
    end

    class EC < PKey
      include Traditional
      include OpenSSL::Marshal
      EXPLICIT_CURVE = 0
      NAMED_CURVE = 1

      def self.builtin_curves = CURVES.map { |name, (nist)| [name.dup, "NIST curve #{nist}"] }

      def self.generate(curve)
        group = Group.new(curve)
        ECMaterial.new(group, BN.rand_range(group.order - 1).to_i + 1, nil).key
      rescue Group::Error
        raise PKeyError, "invalid curve name"
      end

      def initialize(source = nil, password = nil, &)
        raise ArgumentError, "OpenSSL::PKey::EC.new cannot be called without arguments; pkeys are immutable with OpenSSL 3.0" unless source

        if source.is_a?(EC)
          @material = source.material
        elsif source.is_a?(Group) || (source.is_a?(String) && source.b.match?(/\A[\w-]+\z/))
          @material = ECMaterial.new(Group.new(source), nil, nil)
        else
          read(source, password, ECMaterial, &)
        end
      rescue Group::Error, Point::Error => e
        raise PKeyError, e.message
      end

      def group = material.group.dup
      def private_key = material.secret&.to_bn
      def public_key = material.point&.dup
      def public? = !material.point.nil?
      alias public_key? public?
      alias private_key? private?
      def dsa_sign_asn1(text) = sign_raw(nil, text)
      def dsa_verify_asn1(text, signature) = verify_raw(nil, signature, text)
      def dh_compute_key(point) = derive(ECMaterial.new(group, nil, point).key)

      def check_key
        valid = public? && !public_key.infinity? && (!private? || DER.as(PKeyError) { material.own_point } == public_key)
        valid or raise PKeyError, "EVP_PKEY_check: invalid key"
      end

      %i[group= private_key= public_key= generate_key generate_key!].each { |name| define_method(name) { |*| immutable } }
    end
  end
end
