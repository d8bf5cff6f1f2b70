# frozen_string_literal: true

module OpenSSL
  module X509
    # What certificates, requests and revocation lists share: a body, an algorithm and a signature.
    #
    # A class supplies LABEL, ERROR, read_body, write_body and blank. Its fields stand in one Hash, which is read from @der when
    # it is first needed. The body keeps the bytes that it was read from until a field is set, so that its signature still holds.
    module Signed
      def self.declare(type, **fields)
        type.include(self, OpenSSL::Marshal)
        fields.each do |name, expected|
          type.define_method(name) { field(name) }
          type.define_method(:"#{name}=") { |value| change(name, convert(value, expected)) }
        end
      end

      def initialize(source = nil)
        if source
          @der = PEM.contents(DER.source(source), /\A(?:NEW |X509 )?#{label}\z/).first
          @der ? fields : raise(error, "PEM_read_bio_X509: no start line (Expecting: #{label})")
        else
          @fields = blank.merge(algorithm: DER.sequence(DER.oid("0.0")), signature: DER.bits(""))
        end
      end

      def to_der = DER.sequence(body, fields[:algorithm], fields[:signature])
      def to_pem = PEM.write(label, to_der)
      alias to_s to_pem
      def ==(other) = other.is_a?(self.class) && to_der == other.to_der
      def signature_algorithm = DER.read(fields[:algorithm])[0].oid.then { |oid| (OIDs.long(oid) || oid).dup }

      def sign(key, digest)
        hash = Primitives.hash_name(digest || "SHA256") unless digest.nil? && key.oid == "ED25519"
        name = { "rsaEncryption" => "RSA-#{hash}", "id-ecPublicKey" => "ecdsa-with-#{hash}" }.fetch(key.oid, key.oid)
        change(:algorithm, DER.as(error) { DER.sequence(DER.oid(name), (DER::NULL if key.oid == "rsaEncryption")) })
        @fields = fields.merge(signature: DER.bits(key.sign(hash, body)))
        self
      rescue PKey::PKeyError => e
        raise error, e.message
      end

      def verify(key)
        DER.as(error) do
          kind, hash, options = scheme(DER.read(fields[:algorithm]))
          key.oid == kind && fields.fetch(:inner_algorithm, fields[:algorithm]) == fields[:algorithm] &&
            key.verify(hash, DER.read(fields[:signature]).bits, body, options)
        end
      end

      private

      def label = self.class.const_get(:LABEL)
      def error = self.class.const_get(:ERROR)
      def body = fields[:body] || DER.as(error) { write_body(fields) }
      def change(name, value) = @fields = fields.except(:body, :inner_algorithm).merge(name => value)
      def field(name) = fields[name].then { |value| value.is_a?(Array) ? value.map(&:dup) : value.dup }
      def read_extensions(node) = node ? node.children.map { |extension| Extension.new(extension.to_der) } : []
      def write_extensions(list) = (DER.sequence(*list.map(&:to_der)) if list.any?)
      def write_time(time) = DER.time(time || raise(DER::Malformed, "a time is not set"))
      def read_key = fields[:key] ? PKey.read(fields[:key]) : raise(error, "public key is not set")

      def fields
        @fields ||= DER.as(error) do
          node = DER.read(@der)
          node[1][0].oid && node[2].bits # checks their shapes
          read_body(node[0]).merge(body: node[0].to_der, algorithm: node[1].to_der, signature: node[2].to_der)
        end
      rescue ExtensionError, NameError => e
        raise error, e.message
      end

      def convert(value, expected)
        return Array(value).map { |item| convert(item, expected[0]) } if expected.is_a?(Array)
        return Time.at(value.is_a?(Time) ? value.to_i : Integer(value)).utc if expected == Time
        return BN.new(0) + value if expected == BN
        raise TypeError, "wrong argument type #{value.class} (expected #{expected})" unless value.is_a?(expected)
        raise error, "version must be >= 0!" if expected == Integer && value.negative?

        value.dup
      end

      # The kind of key, the hash and the options that an algorithm's identifier stands for.
      def scheme(algorithm)
        case algorithm[0].oid
        when /\ARSA-(\w+)\z/ then ["rsaEncryption", $1]
        when /\Aecdsa-with-(\w+)\z/ then ["id-ecPublicKey", $1]
        when "ED25519" then ["ED25519"]
        when "RSASSA-PSS"
          hash, mask, salt = [0xa0, 0xa1, 0xa2].map { |tag| algorithm[1].tagged(tag)&.[](0) }
          ["rsaEncryption", hash ? hash[0].oid : "SHA1",
           { rsa_padding_mode: "pss", rsa_mgf1_md: mask ? mask[1][0].oid : "SHA1", rsa_pss_saltlen: salt ? salt.integer : 20 }]
        end
      end

      def date(time) = time ? time.strftime("%b %e %T %Y GMT") : "NONE"
      def indented(text, depth) = text.gsub(/^(?=.)/, " " * depth)

      def key_text
        indented("Subject Public Key Info:\n    Public Key Algorithm: #{public_key.oid}\n#{indented(public_key.to_text, 8)}", 8)
      end

      def extensions_text(title, list)
        rows = list.map { |one| "#{OIDs.long(one.oid) || one.oid}: #{"critical" if one.critical?}\n#{indented(one.value.chomp, 4)}\n" }
        rows.empty? ? "" : indented("#{title} extensions:\n#{indented(rows.join, 4)}", 8)
      end

      def signature_text
        "    Signature Algorithm: #{signature_algorithm}\n    Signature Value:\n#{DER.hex_lines(DER.read(fields[:signature]).bits, 18, 8)}"
      end
    end
  end
end
