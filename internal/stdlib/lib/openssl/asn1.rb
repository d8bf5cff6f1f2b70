# frozen_string_literal: true

require "openssl/der"

module OpenSSL
  # ASN.1 values as objects, read from BER and written as DER.
  module ASN1
    class ASN1Error < OpenSSLError; end

    UNIVERSAL_TAG_NAME = %w[
      EOC BOOLEAN INTEGER BIT_STRING OCTET_STRING NULL OBJECT OBJECT_DESCRIPTOR EXTERNAL REAL ENUMERATED EMBEDDED_PDV UTF8STRING
      RELATIVE_OID - - SEQUENCE SET NUMERICSTRING PRINTABLESTRING T61STRING VIDEOTEXSTRING IA5STRING UTCTIME GENERALIZEDTIME
      GRAPHICSTRING ISO64STRING GENERALSTRING UNIVERSALSTRING CHARACTER_STRING BMPSTRING
    ].map { |name| name unless name == "-" }.freeze
    UNIVERSAL_TAG_NAME.each_with_index { |name, tag| const_set(name, tag) if name }
    TAG_CLASSES = %i[UNIVERSAL APPLICATION CONTEXT_SPECIFIC PRIVATE].freeze

    # A value with any tag.
    class ASN1Data
      attr_accessor :value, :tag, :tag_class, :indefinite_length
      alias infinite_length indefinite_length
      alias infinite_length= indefinite_length=

      def initialize(value, tag, tag_class)
        raise ASN1Error, "invalid tag class" unless tag_class.is_a?(Symbol)

        @tag, @value, @tag_class, @indefinite_length = tag, value, tag_class, false
      end

      def to_der = wrap(content, tag, tag_class, value.is_a?(Array))

      private

      def content = value.is_a?(Array) ? members : Primitives.bytes(value)

      def members
        items = value.to_a
        items = items[0...-1] if indefinite_length && items.last.is_a?(EndOfContent)
        raise ASN1Error, "indefinite length value must be terminated with EOC" if indefinite_length && items.any?(EndOfContent)

        items.map { |item| DER.source(item) }.join.b
      end

      def wrap(content, number, kind, constructed)
        raise ASN1Error, "tag number not specified" unless number
        raise ASN1Error, "indefinite length form cannot be used with the primitive encoding" if indefinite_length && !constructed

        first = ((TAG_CLASSES.index(kind || :UNIVERSAL) or raise ASN1Error, "invalid tag class: #{kind}") << 6) | (constructed ? 0x20 : 0)
        head = number < 31 ? [first | number].pack("C") : [first | 31, number].pack("Cw")
        indefinite_length ? head << 0x80 << content << "\0\0" : head << DER.length(content.size) << content
      end
    end

    # A value of a universal type, which may be tagged as something else.
    module Typed
      attr_accessor :tagging

      def initialize(value, tag = nil, tagging = nil, tag_class = nil)
        @tag = tag || own_tag or raise ASN1Error, "must specify tag number"
        raise ASN1Error, "invalid tagging method" unless tagging.nil? || tagging.is_a?(Symbol)

        @value, @tagging, @tag_class, @indefinite_length = value, tagging, tag_class || (tagging ? :CONTEXT_SPECIFIC : :UNIVERSAL), false
        raise ASN1Error, "invalid tag class" unless @tag_class.is_a?(Symbol)
      end

      def to_der
        bytes = DER.as(ASN1Error) { content }
        return wrap(bytes, tag, tag_class, is_a?(Constructive)) unless tagging == :EXPLICIT
        raise ASN1Error, "explicit tagging of unknown tag" unless own_tag

        wrap(wrap(bytes, own_tag, :UNIVERSAL, is_a?(Constructive)), tag, tag_class, true)
      end

      private

      def own_tag = TYPES.find { |_, type| is_a?(type) }&.first
    end

    class Primitive < ASN1Data
      include Typed
      undef_method :indefinite_length=, :infinite_length=

      private

      def content
        case own_tag
        when BOOLEAN then value.nil? ? raise(TypeError, "Can't convert nil into Boolean") : (value ? "\xFF" : "\0").b
        when INTEGER, ENUMERATED then DER.twos_complement((BN.new(0) + value).to_i)
        when NULL then value.nil? ? "".b : raise(ASN1Error, "nil expected")
        when OBJECT then DER.oid_content(value)
        when UTCTIME, GENERALIZEDTIME then moment
        else Primitives.bytes(value)
        end
      end

      def moment
        time = Time.at(value.is_a?(Time) ? value.to_i : Kernel.Integer(value)).utc
        raise ASN1Error, "a UTCTime lies between 1950 and 2049" if own_tag == UTCTIME && !time.year.between?(1950, 2049)

        time.strftime(own_tag == UTCTIME ? "%y%m%d%H%M%SZ" : "%Y%m%d%H%M%SZ").b
      end
    end

    class Constructive < ASN1Data
      include Typed
      include Enumerable

      def each(&) = tap { value.each(&) }

      private

      def content = value.respond_to?(:to_a) && value ? members : raise(TypeError, "no implicit conversion of #{value.class} into Array")
    end

    class EndOfContent < ASN1Data
      def initialize = super("", 0, :UNIVERSAL)
      def to_der = "\0\0".b
    end

    TYPES = {
      Boolean: 1, Integer: 2, BitString: 3, OctetString: 4, Null: 5, ObjectId: 6, Enumerated: 10, UTF8String: 12, Sequence: 16, Set: 17,
      NumericString: 18, PrintableString: 19, T61String: 20, VideotexString: 21, IA5String: 22, UTCTime: 23, GeneralizedTime: 24,
      GraphicString: 25, ISO64String: 26, GeneralString: 27, UniversalString: 28, BMPString: 30
    }.to_h { |name, tag| [tag, const_set(name, Class.new([16, 17].include?(tag) ? Constructive : Primitive))] }.freeze

    [*TYPES.values, EndOfContent].each do |type|
      module_function(define_method(type.name[/\w+\z/]) { |*args| type.new(*args) })
    end

    class BitString
      attr_accessor :unused_bits

      def initialize(*)
        super
        @unused_bits = 0
      end

      private

      def content
        raise ASN1Error, "unused_bits for a bitstring value must be in the range 0 to 7" unless unused_bits.between?(0, 7)

        bytes = super
        bytes.setbyte(-1, bytes.getbyte(-1) & (0xff << unused_bits)) unless bytes.empty?
        unused_bits.chr.b + bytes
      end
    end

    class ObjectId
      def self.register(oid, short, long)
        raise ASN1Error, "oid exists" if [oid, short, long].any? { |name| OIDs::ROWS.key?(name) } || !OIDs.dotted(oid)

        [oid, short, long].then { |names| names.each { |name| OIDs::ROWS[name] = names } }
        true
      end

      def oid = OIDs.dotted(value)&.dup || raise(ASN1Error, "invalid OBJECT IDENTIFIER")
      def sn = OIDs.short(value)&.dup
      def ln = OIDs.long(value)&.dup
      alias short_name sn
      alias long_name ln
      def ==(other) = other.is_a?(ObjectId) && oid == other.oid
    end

    # Reads one value after another, and tells an observer of each header.
    class Reader
      MAX_DEPTH = 200

      def initialize(input, &observer)
        @bytes, @at, @observer = DER.source(input), 0, observer
      end

      def done? = @at >= @bytes.size

      def only
        DER.as(ASN1Error) { value }.tap do
          raise ASN1Error, "Type mismatch. Total bytes read: #{@at} Bytes available: #{@bytes.size} Offset: #{@at}" unless done?
        end
      end

      def value(depth = 0)
        raise DER::Malformed, "nesting depth #{depth} exceeds limit" if depth > MAX_DEPTH

        start = @at
        first, tag = identifier
        @at, size = DER.span(@bytes, @at)
        kind, constructed = TAG_CLASSES[first >> 6], first.anybits?(0x20)
        @observer&.call([depth, start, @at - start, size.to_i, constructed, kind, tag])
        return composite(members(size, depth), tag, kind).tap { |made| made.indefinite_length = size.nil? } if constructed
        raise DER::Malformed, "indefinite length for primitive value" unless size

        simple(@bytes.byteslice((@at += size) - size, size), tag, kind)
      end

      private

      def identifier
        first = @bytes.getbyte(@at) or raise DER::Malformed, "header too long"
        long = first.allbits?(31) ? @bytes.byteslice(@at + 1, 5)[/\A[\x80-\xff]*[\x00-\x7f]/n] : ""
        @at += 1 + (long or raise DER::Malformed, "header too long").size
        [first, long.empty? ? first & 31 : long.unpack1("w")]
      end

      def members(size, depth)
        finish, items = size && (@at + size), []
        until finish && @at >= finish
          item = value(depth + 1)
          return items if !finish && item.is_a?(EndOfContent)

          items << item
        end
        @at == finish ? items : raise(DER::Malformed, "value is too long")
      end

      def composite(items, tag, kind)
        return ASN1Data.new(items, tag, kind) unless kind == :UNIVERSAL

        [SEQUENCE, SET].include?(tag) ? TYPES[tag].new(items) : Constructive.new(items, tag, nil, kind)
      end

      def simple(bytes, tag, kind)
        return bytes.empty? ? EndOfContent.new : raise(DER::Malformed, "EOC not properly encoded") if kind == :UNIVERSAL && tag == EOC
        return ASN1Data.new(bytes, tag, kind) unless kind == :UNIVERSAL && TYPES[tag]&.<(Primitive)
        return TYPES[tag].new(meaning(bytes, tag)) unless tag == BIT_STRING
        raise DER::Malformed, "invalid bit string bits left" unless bytes.getbyte(0)&.between?(0, 7)

        BitString.new(bytes[1..]).tap { |bits| bits.unused_bits = bytes.getbyte(0) }
      end

      def meaning(bytes, tag)
        case tag
        when BOOLEAN then bytes.size == 1 ? bytes != "\0" : raise(DER::Malformed, "invalid length for boolean")
        when NULL then bytes.empty? ? nil : raise(DER::Malformed, "null is wrong length")
        when OBJECT then DER.dotted(bytes).then { |number| OIDs.short(number)&.dup || number }
        when UTCTIME, GENERALIZEDTIME then DER.parse_time(bytes, tag == UTCTIME)
        when INTEGER, ENUMERATED
          number = DER.signed(bytes)
          DER.twos_complement(number) == bytes ? BN.new(number) : raise(DER::Malformed, "illegal padding")
        else bytes
        end
      end
    end
    private_constant :TAG_CLASSES, :TYPES, :Typed, :Reader

    def self.decode(input) = Reader.new(input).only
    def self.traverse(input, &) = Reader.new(input, &).only && nil

    def self.decode_all(input)
      reader, values = Reader.new(input), []
      values << DER.as(ASN1Error) { reader.value } until reader.done?
      values
    end
  end
end
