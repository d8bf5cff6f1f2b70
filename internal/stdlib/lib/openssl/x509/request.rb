# frozen_string_literal: true

module OpenSSL
  module X509
    # A type and a set of values, in a Request.
    class Attribute
      include OpenSSL::Marshal

      def initialize(source = nil, value = nil)
        if value
          self.oid, self.value = source, (value.is_a?(String) ? ASN1.decode(value) : value)
        elsif source
          DER.as(AttributeError) { DER.read(DER.source(source)).then { |node| @oid, @value = node[0].oid, node[1].to_der } }
        end
      end

      def oid = @oid.dup
      def value = @value && ASN1.decode(@value)
      def to_der = DER.sequence(DER.oid(@oid), @value)
      def ==(other) = other.is_a?(Attribute) && to_der == other.to_der

      def oid=(name)
        number = OIDs.dotted(name) or raise AttributeError, "invalid object identifier #{name}"
        @oid = OIDs.short(number) || number
      end

      def value=(set)
        raise TypeError, "wrong argument (#{set.class})! (Expected kind of OpenSSL::ASN1::ASN1Data)" unless set.is_a?(ASN1::ASN1Data)

        @value = set.is_a?(ASN1::Set) ? set.to_der : raise(AttributeError, "attribute value must be ASN1::Set")
      end
    end

    # A request for a certificate (RFC 2986).
    class Request
      LABEL = "CERTIFICATE REQUEST"
      ERROR = RequestError
      private_constant :LABEL, :ERROR
      Signed.declare(self, version: Integer, subject: Name, attributes: [Attribute])

      def public_key = read_key
      def add_attribute(attribute) = attribute.tap { self.attributes += [attribute] }

      def public_key=(key)
        change(:key, key.public_to_der)
      end

      def to_text
        head = "Version: #{version + 1} (0x#{version})\nSubject: #{subject.to_s(Name::COMPAT)}\n"
        "Certificate Request:\n    Data:\n#{indented(head, 8)}#{key_text}#{signature_text}"
      end

      private

      def blank = { version: 0, subject: Name.new, attributes: [] }

      def read_body(node)
        { version: node[0].integer, subject: Name.new(node[1].to_der), key: node[2].to_der,
          attributes: node.tagged(0xa0)&.children&.map { |attribute| Attribute.new(attribute.to_der) } || [] }
      end

      def write_body(fields)
        DER.sequence(DER.integer(version), subject.to_der, fields[:key] || raise(DER::Malformed, "public key is not set"),
                     DER.element(0xa0, *attributes.map(&:to_der).sort))
      end
    end
  end
end
