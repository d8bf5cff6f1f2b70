# frozen_string_literal: true

module OpenSSL
  module X509
    class Certificate
      LABEL = "CERTIFICATE"
      ERROR = CertificateError
      private_constant :LABEL, :ERROR
      Signed.declare(self, version: Integer, serial: BN, subject: Name, issuer: Name, not_before: Time, not_after: Time,
                           extensions: [Extension])
      include Extension::SubjectKeyIdentifier
      include Extension::AuthorityKeyIdentifier
      include Extension::CRLDistributionPoints
      include Extension::AuthorityInfoAccess

      def self.load_file(path) = load(File.binread(path))

      def self.load(source)
        found = PEM.contents(DER.source(source), LABEL)
        found.empty? ? raise(CertificateError, "No certificates found in file") : found.map { |der| new(der) }
      end

      def public_key = read_key
      def add_extension(extension) = extension.tap { self.extensions += [extension] }
      def tbs_bytes = body.dup
      def pretty_print(printer) = printer.text(inspect)

      def inspect
        shown = %i[subject issuer serial not_before not_after].map { |name| "#{name}=#{field(name).inspect}" }
        "#<#{self.class}: #{shown.join(", ")}>"
      end

      def public_key=(key)
        change(:key, key.public_to_der)
      end

      def check_private_key(key)
        raise ArgumentError, "private key is needed" if key.respond_to?(:private?) && !key.private?

        public_key.public_to_der == key.public_to_der
      end

      def to_text
        number = serial.num_bits < 64 ? " #{serial} (0x#{serial.to_i.to_s(16)})" : "\n    #{DER.hex(serial.to_s(2))}"
        data = <<~TEXT
          Version: #{version + 1} (0x#{version})
          Serial Number:#{number}
          Signature Algorithm: #{signature_algorithm}
          Issuer: #{issuer.to_s(Name::COMPAT)}
          Validity
              Not Before: #{date(not_before)}
              Not After : #{date(not_after)}
          Subject: #{subject.to_s(Name::COMPAT)}
        TEXT
        "Certificate:\n    Data:\n#{indented(data, 8)}#{key_text}#{extensions_text("X509v3", extensions)}#{signature_text}"
      end

      private

      def blank = { version: 0, serial: BN.new(0), subject: Name.new, issuer: Name.new, extensions: [] }

      def read_body(node)
        version = node.tagged(0xa0)
        serial, algorithm, issuer, life, subject, key = (0..5).map { |i| node[version ? i + 1 : i] }
        { version: version ? version[0].integer : 0, serial: BN.new(serial.integer), inner_algorithm: algorithm.to_der,
          issuer: Name.new(issuer.to_der), not_before: life[0].time, not_after: life[1].time, subject: Name.new(subject.to_der),
          key: key.to_der, extensions: read_extensions(node.tagged(0xa3)&.[](0)) }
      end

      def write_body(fields)
        DER.sequence((DER.element(0xa0, DER.integer(version)) if version.positive?), DER.integer(serial), fields[:algorithm], issuer.to_der,
                     DER.sequence(write_time(not_before), write_time(not_after)), subject.to_der,
                     fields[:key] || raise(DER::Malformed, "public key is not set"),
                     write_extensions(extensions)&.then { |list| DER.element(0xa3, list) })
      end
    end
  end
end
