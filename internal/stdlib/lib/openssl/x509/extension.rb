# frozen_string_literal: true

module OpenSSL
  module X509
    # The names in subjectAltName and its kin. The low bits of each one's tag tell its kind.
    module GeneralName
      TEXT_TAGS = { "email" => 0x81, "DNS" => 0x82, "URI" => 0x86 }.freeze

      def self.uris(nodes) = nodes.filter_map { |node| node.content if node.tag == 0x86 }.then { |found| found unless found.empty? }

      def self.text(node)
        case node.tag
        when *TEXT_TAGS.values then "#{TEXT_TAGS.key(node.tag)}:#{node.content}"
        when 0x87 then "IP Address:#{ip(node.content)}"
        when 0x88 then "Registered ID:#{DER.dotted(node.content)}"
        when 0xa4 then "DirName:#{Name.new(node.content)}"
        when 0xa0 then "othername: #{node[0].oid}:#{node[1][0].content}"
        else "<unsupported>"
        end
      end

      # In a name constraint, a mask follows the address.
      def self.ip(bytes)
        return bytes.unpack("a#{bytes.size / 2}a*").map { |half| ip(half) }.join("/") if [8, 32].include?(bytes.size)

        bytes.size == 4 ? bytes.bytes.join(".") : bytes.unpack("n*").map { |piece| piece.to_s(16).upcase }.join(":")
      end
    end

    # What Extension#value shows.
    module ExtensionText
      BITS = {
        "keyUsage" => {
          digitalSignature: "Digital Signature", nonRepudiation: "Non Repudiation", keyEncipherment: "Key Encipherment",
          dataEncipherment: "Data Encipherment", keyAgreement: "Key Agreement", keyCertSign: "Certificate Sign", cRLSign: "CRL Sign",
          encipherOnly: "Encipher Only", decipherOnly: "Decipher Only"
        },
        "nsCertType" => {
          client: "SSL Client", server: "SSL Server", email: "S/MIME", objsign: "Object Signing", reserved: "Unused", sslCA: "SSL CA",
          emailCA: "S/MIME CA", objCA: "Object Signing CA"
        }
      }.freeze
      REASONS = ["Unspecified", "Key Compromise", "CA Compromise", "Affiliation Changed", "Superseded", "Cessation Of Operation",
                 "Certificate Hold", nil, "Remove From CRL", "Privilege Withdrawn", "AA Compromise"].freeze

      class << self
        def flags(oid, node) = BITS[oid].keys.zip(node.bits.unpack1("B*").chars).filter_map { |name, bit| name if bit == "1" }

        def of(oid, node)
          case oid
          when "basicConstraints"
            authority = node.tagged(0x01) && node[0].content != "\0"
            "CA:#{authority ? "TRUE" : "FALSE"}#{", pathlen:#{node.tagged(0x02).integer}" if node.tagged(0x02)}"
          when *BITS.keys then BITS[oid].values_at(*flags(oid, node)).join(", ")
          when "extendedKeyUsage" then node.children.map { |usage| long(usage) }.join(", ")
          when "subjectAltName", "issuerAltName" then names(node).join(", ")
          when "subjectKeyIdentifier" then DER.hex(node.octets).upcase
          when "authorityKeyIdentifier" then authority(node)
          when "authorityInfoAccess" then node.children.map { |access| "#{long(access[0])} - #{GeneralName.text(access[1])}" }.join("\n")
          when "crlDistributionPoints" then node.children.map { |point| "Full Name:\n  #{names(point[0][0]).join("\n  ")}\n" }.join("\n")
          when "certificatePolicies" then node.children.map { |policy| "Policy: #{long(policy[0])}" }.join("\n")
          when "nameConstraints" then constraints(node)
          when "nsComment" then node.of(0x16)
          when "crlNumber" then node.integer.to_s
          when "CRLReason" then REASONS[node.integer]
          end
        end

        private

        def long(node) = OIDs.long(node.oid) || node.oid
        def names(node) = node.children.map { |name| GeneralName.text(name) }

        def authority(node)
          key, issuer, serial = [0x80, 0xa1, 0x82].map { |tag| node.tagged(tag) }
          lines = [*("#{"keyid:" if issuer}#{DER.hex(key.content).upcase}" if key), *(names(issuer) if issuer)]
          (lines + [*("serial:#{DER.hex(serial.content).upcase}" if serial)]).join("\n") if lines.any?
        end

        def constraints(node)
          node.children.map do |list|
            trees = list.children.map { |tree| GeneralName.text(tree[0]).sub("IP Address", "IP") }
            [list.tag == 0xa0 ? "Permitted:" : "Excluded:", *trees].join("\n  ")
          end.join("\n")
        end
      end
    end

    class Extension
      include OpenSSL::Marshal

      module Helpers
        def find_extension(oid) = extensions.find { |extension| extension.oid == oid }

        private

        def in_extension(oid)
          find_extension(oid)&.then { |extension| yield DER.read(extension.value_der) }
        rescue DER::Malformed
          raise ASN1::ASN1Error, "invalid extension"
        end
      end

      module SubjectKeyIdentifier
        include Helpers

        def subject_key_identifier = in_extension("subjectKeyIdentifier", &:octets)
      end

      module AuthorityKeyIdentifier
        include Helpers

        def authority_key_identifier = in_extension("authorityKeyIdentifier") { |node| node.tagged(0x80)&.content }
      end

      module CRLDistributionPoints
        include Helpers

        def crl_uris
          in_extension("crlDistributionPoints") do |node|
            GeneralName.uris(node.children.flat_map { |point| point.tagged(0xa0)&.tagged(0xa0)&.children || [] })
          end
        end
      end

      module AuthorityInfoAccess
        include Helpers

        { ca_issuer_uris: "caIssuers", ocsp_uris: "OCSP" }.each do |name, kind|
          define_method(name) do
            in_extension("authorityInfoAccess") { |node| GeneralName.uris(node.children.filter_map { |way| way[1] if way[0].oid == kind }) }
          end
        end
      end

      def initialize(source, value = nil, critical = false)
        DER.as(ExtensionError) do
          next (self.oid, self.value, self.critical = source, value, critical) if value

          node = DER.read(DER.source(source))
          @oid, @value, @critical = node[0].oid, node[-1].octets, node.children.size > 2 && node[1].of(0x01) != "\0"
        end
      end

      def oid = @oid.dup
      def critical? = @critical
      def value_der = @value.dup
      def to_der = DER.sequence(DER.oid(@oid), (DER.element(0x01, "\xFF") if critical?), DER.octets(@value))
      def to_a = [oid, value, critical?]
      def to_h = %w[oid value critical].zip(to_a).to_h
      def to_s = "#{oid} = #{"critical, " if critical?}#{value.gsub("\n", ", ")}"
      def ==(other) = other.is_a?(Extension) && to_der == other.to_der

      def value
        ExtensionText.of(@oid, DER.read(@value)) or raise DER::Malformed
      rescue DER::Malformed, NameError
        @value.gsub(/[^ -~\r\n]/, ".")
      end

      def oid=(name)
        number = OIDs.dotted(name) or raise ExtensionError, "OBJ_txt2obj: invalid object identifier #{name}"
        @oid = OIDs.short(number) || number
      end

      def value=(der)
        @value = DER.source(der)
      end

      def critical=(critical)
        @critical = critical ? true : false
      end
    end
  end
end
