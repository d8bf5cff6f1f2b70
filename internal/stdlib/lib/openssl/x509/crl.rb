# frozen_string_literal: true

module OpenSSL
  module X509
    # An entry of a CRL.
    class Revoked
      attr_reader :serial, :time
      attr_accessor :extensions

      def initialize
        @serial = BN.new(0)
        @extensions = []
      end

      def add_extension(extension) = extension.tap { self.extensions += [extension] }
      def ==(other) = other.is_a?(Revoked) && to_der == other.to_der

      def serial=(number)
        @serial = BN.new(0) + number
      end

      def time=(moment)
        @time = Time.at(moment.to_i).utc
      end

      def to_der
        raise RevokedError, "a time is not set" unless time

        DER.sequence(DER.integer(serial), DER.time(time), (DER.sequence(*extensions.map(&:to_der)) if extensions.any?))
      end
    end

    # A list of revoked certificates.
    class CRL
      LABEL = "X509 CRL"
      ERROR = CRLError
      private_constant :LABEL, :ERROR
      Signed.declare(self, version: Integer, issuer: Name, last_update: Time, next_update: Time, revoked: [Revoked],
                           extensions: [Extension])
      include Extension::AuthorityKeyIdentifier

      def add_extension(extension) = extension.tap { self.extensions += [extension] }

      def add_revoked(entry)
        change(:revoked, [*fields[:revoked], convert(entry, Revoked)].sort_by { |one| one.serial.to_i })
        entry
      end

      def to_text
        head = <<~TEXT
          Version #{version + 1} (0x#{version})
          Signature Algorithm: #{signature_algorithm}
          Issuer: #{issuer.to_s(Name::COMPAT)}
          Last Update: #{date(last_update)}
          Next Update: #{date(next_update)}
        TEXT
        entries = revoked.map do |entry|
          "    Serial Number: #{entry.serial.to_s(16)}\n        Revocation Date: #{date(entry.time)}\n" +
            extensions_text("CRL entry", entry.extensions)
        end
        "Certificate Revocation List (CRL):\n#{indented(head, 8)}#{extensions_text("CRL", extensions)}" \
          "#{entries.empty? ? "No Revoked Certificates." : "Revoked Certificates:"}\n#{entries.join}#{signature_text}"
      end

      private

      def blank = { version: 0, issuer: Name.new, revoked: [], extensions: [] }

      def read_body(node)
        version = node.tagged(0x02)
        algorithm, issuer, last_update = (0..2).map { |i| node[version ? i + 1 : i] }
        rest = node.children.drop(version ? 4 : 3)
        { version: version ? version.integer : 0, inner_algorithm: algorithm.to_der, issuer: Name.new(issuer.to_der),
          last_update: last_update.time, next_update: rest.find { |part| part.tag < 0x30 }&.time,
          revoked: rest.find { |part| part.tag == 0x30 }&.children&.map { |entry| read_entry(entry) } || [],
          extensions: read_extensions(node.tagged(0xa0)&.[](0)) }
      end

      def read_entry(node)
        entry = Revoked.new
        entry.serial, entry.time, entry.extensions = node[0].integer, node[1].time, read_extensions(node.children[2])
        entry
      end

      def write_body(fields)
        DER.sequence((DER.integer(version) if version.positive?), fields[:algorithm], issuer.to_der, write_time(last_update),
                     next_update && DER.time(next_update), (DER.sequence(*revoked.map(&:to_der)) if revoked.any?),
                     write_extensions(extensions)&.then { |list| DER.element(0xa0, list) })
      end
    end
  end
end
