# frozen_string_literal: true

module OpenSSL
  module PKey
    # Curves y^2 = x^3 + ax + b over prime fields, and their points. Keys do not compute with these, which take varying time.
    class EC
      # From FIPS 186-4, D.1.2: NIST's name, the prime, the seed, b, the generator's x and y, and its order. a is -3.
      CURVES = {
        "secp224r1" => [
          "P-224", (2**224) - (2**96) + 1, "bd71344799d5c7fcdc45b59fa3b9ab8f6a948bc5",
          0xb4050a850c04b3abf54132565044b0b7d7bfd8ba270b39432355ffb4,
          0xb70e0cbd6bb4bf7f321390b94a03c1d356c21122343280d6115c1d21,
          0xbd376388b5f723fb4c22dfe6cd4375a05a07476444d5819985007e34,
          0xffffffffffffffffffffffffffff16a2e0b8f03e13dd29455c5c2a3d
        ],
        "prime256v1" => [
          "P-256", (2**256) - (2**224) + (2**192) + (2**96) - 1, "c49d360886e704936a6678e1139d26b7819f7e90",
          0x5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b,
          0x6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296,
          0x4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5,
          0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551
        ],
        "secp384r1" => [
          "P-384", (2**384) - (2**128) - (2**96) + (2**32) - 1, "a335926aa319a27a1d00896a6773a4827acdac73",
          0xb3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef,
          0xaa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7,
          0x3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f,
          0xffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973
        ],
        "secp521r1" => [
          "P-521", (2**521) - 1, "d09e8800291cb85396cc6717393284aaa0da64ba",
          "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e1" \
           "56193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00".hex,
          "c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3dba" \
           "a14b5e77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66".hex,
          "11839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e662" \
           "c97ee72995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650".hex,
          "1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff" \
           "a51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409".hex
        ]
      }.freeze
      FORMS = %i[compressed uncompressed hybrid].freeze
      private_constant :CURVES, :FORMS

      class Group
        class Error < OpenSSLError; end

        attr_reader :curve_name, :point_conversion_form
        attr_accessor :asn1_flag, :seed

        def initialize(*args)
          @point_conversion_form, @asn1_flag = :uncompressed, EXPLICIT_CURVE
          case args
          in [Group => other] then other.instance_variables.each { |name| instance_variable_set(name, other.instance_variable_get(name)) }
          in [source] then DER.as(Error) { read(DER.source(source)) }
          in [:GFp, *numbers] if numbers.size == 3 then @equation = numbers.map(&:to_i)
          in [_, _, _, _] then raise NotImplementedError, "garv has curves only over prime fields"
          else raise ArgumentError, "wrong number of arguments (given #{args.size}, expected 1 or 4)"
          end
        end

        def degree = @equation[0].bit_length
        def order = BN.new(@order || 0)
        def cofactor = BN.new(@cofactor || 0)
        def generator = @base && Point.new(self, @base)
        def ==(other) = other.is_a?(Group) && definition == other.definition
        alias eql? ==
        def to_pem = PEM.write("EC PARAMETERS", to_der)
        def to_text = curve_name ? "ASN1 OID: #{curve_name}\nNIST CURVE: #{CURVES[curve_name][0]}\n" : "Field Type: prime-field\n"

        def point_conversion_form=(form)
          @point_conversion_form = FORMS.include?(form) ? form : raise(ArgumentError, "unsupported point conversion form #{form.inspect}")
        end

        def set_generator(point, order, cofactor)
          @base, @order, @cofactor = point.to_octet_string(:uncompressed), order.to_i, cofactor.to_i
          self
        end

        def to_der
          return DER.oid(curve_name) if curve_name && asn1_flag.anybits?(NAMED_CURVE)

          prime, *factors = @equation
          curve = DER.sequence(*factors.map { |number| DER.octets(Primitives.octets(number, degree.ceildiv(8))) }, seed && DER.bits(seed))
          DER.sequence(DER.integer(1), DER.sequence(DER.oid("prime-field"), DER.integer(prime)), curve,
                       DER.octets(@base || raise(Error, "undefined generator")), DER.integer(order), DER.integer(cofactor))
        end

        protected

        def definition = [@equation, @base, @order, @cofactor]

        private

        attr_reader :equation

        def read(text)
          return name(text) if text.match?(/\A[\w-]+\z/)

          node = DER.read(PEM.blocks(text).assoc("EC PARAMETERS")&.at(1) || text)
          return name(node.oid) if node.tag == 0x06

          @equation = [node[1][1].integer, *node[2].children.first(2).map { |factor| Primitives.number(factor.octets) }]
          set_generator(Point.new(self, node[3].octets), node[4].integer, node[5].integer)
          @curve_name = CURVES.keys.find { |known| Group.new(known) == self }
        end

        def name(given)
          @curve_name, (_, prime, seed, b, x, y, @order) = CURVES.find { |known, (nist)| given == known || given == nist }
          raise NotImplementedError, "garv has no curve #{given}" if !@curve_name && given.match?(/\A(?:sec[pt]|prime|brainpoolP)\d/)
          raise Error, "unknown curve name (#{given})" unless @curve_name

          @equation, @seed, @cofactor, @asn1_flag = [prime, prime - 3, b], [seed].pack("H*"), 1, NAMED_CURVE
          @base = "\4".b + [x, y].map { |number| Primitives.octets(number, degree.ceildiv(8)) }.join
        end
      end

      # @xy is nil at infinity.
      class Point
        class Error < OpenSSLError; end

        attr_reader :group

        def initialize(source, encoded = nil)
          raise TypeError, "wrong argument type #{source.class} (expected OpenSSL/EC/GROUP)" unless source in Group | Point

          @group, @xy = source.is_a?(Point) ? [source.group, source.xy] : [source, nil]
          @prime, @a, @b = @group.__send__(:equation)
          decode(encoded.is_a?(BN) ? encoded.to_s(2) : Primitives.bytes(encoded)) if encoded
        end

        def ==(other) = other.is_a?(Point) && group == other.group && xy == other.xy
        alias eql? ==
        def infinity? = xy.nil?
        def on_curve? = infinity? || ((xy[1]**2) - right_side(xy[0])) % @prime == 0
        def set_to_infinity! = tap { @xy = nil }
        def invert! = tap { @xy &&= [xy[0], -xy[1] % @prime] }
        def make_affine! = self
        def to_bn(form = group.point_conversion_form) = BN.new(to_octet_string(form), 2)

        def add(other)
          raise TypeError, "wrong argument type #{other.class} (expected OpenSSL/EC_POINT)" unless other.is_a?(Point)

          at(sum(xy, other.xy))
        end

        def to_octet_string(form)
          raise ArgumentError, "unsupported point conversion form #{form.inspect}" unless FORMS.include?(form)
          return "\0".b if infinity?

          x, y = xy.map { |number| Primitives.octets(number, width) }
          { compressed: [2 + xy[1][0], x, ""], uncompressed: [4, x, y], hybrid: [6 + xy[1][0], x, y] }[form].pack("Ca*a*")
        end

        def mul(factor, generator_factor = nil)
          raise NotImplementedError, "OpenSSL::PKey::EC::Point#mul with an array argument is no longer supported" if factor.is_a?(Array)

          times = BN.new(0) + factor
          product = at((times.num_bits - 1).downto(0).inject(nil) { |total, bit| sum(sum(total, total), (xy if times.bit_set?(bit))) })
          product.invert! if times.negative?
          generator_factor ? product.add(group.generator.mul(generator_factor)) : product
        end

        protected

        attr_accessor :xy

        private

        def width = group.degree.ceildiv(8)
        def right_side(x) = ((x**3) + (@a * x) + @b) % @prime
        def at(place) = dup.tap { |point| point.xy = place }

        def sum(one, other)
          return one || other unless one && other

          (x1, y1), (x2, y2) = one, other
          return if x1 == x2 && (y1 + y2) % @prime == 0

          rise, run = x1 == x2 ? [(3 * x1 * x1) + @a, 2 * y1] : [y2 - y1, x2 - x1]
          slope = rise * (Primitives.inverse(run, @prime) or raise Error, "the field is not prime") % @prime
          x = ((slope * slope) - x1 - x2) % @prime
          [x, ((slope * (x1 - x)) - y1) % @prime]
        end

        def decode(bytes)
          return if bytes.empty? || bytes == "\0"

          form = bytes.getbyte(0)
          raise Error, "invalid encoding" unless bytes.size == 1 + (width * { 2 => 1, 3 => 1, 4 => 2, 6 => 2, 7 => 2 }.fetch(form, -1))

          x, y = bytes.unpack("xa#{width}a*").map { |part| Primitives.number(part) }
          y = Primitives.square_root(right_side(x), @prime)&.then { |root| root[0] == form[0] ? root : @prime - root } if form < 4
          @xy = [x, y]
          raise Error, "point is not on curve" unless y && xy.max < @prime && on_curve?
        end
      end
    end
  end
end
