# frozen_string_literal: true

module OpenSSL
  module X509
    # Makes extensions from the text of OpenSSL's x509v3_config.
    class ExtensionFactory
      attr_accessor :issuer_certificate, :subject_certificate, :subject_request, :crl, :config

      def initialize(issuer_certificate = nil, subject_certificate = nil, subject_request = nil, crl = nil)
        @issuer_certificate, @subject_certificate, @subject_request, @crl = issuer_certificate, subject_certificate, subject_request, crl
      end

      def create_ext_from_array(list) = list.size > 3 ? raise(ExtensionError, "unexpected array form") : create_ext(*list)
      def create_ext_from_string(text) = create_ext(*text.split("=", 2).map(&:strip))
      def create_ext_from_hash(fields) = create_ext(*fields.values_at("oid", "value", "critical"))

      def create_extension(*args)
        return create_ext(*args) if args.size > 1

        __send__(:"create_ext_from_#{args[0].class.name.downcase}", args[0])
      end

      def create_ext(oid, value, critical = false)
        text = value.sub(/\Acritical,\s*/, "")
        Extension.new(OIDs.dotted(oid) || invalid, content(OIDs.short(oid), text), critical || text != value)
      rescue DER::Malformed, ArgumentError
        raise ExtensionError, "#{oid} = #{value}: error in extension (name=#{oid}, value=#{value})", cause: nil
      end

      private

      def invalid = raise(DER::Malformed)
      def unhex(text) = text.match?(/\A(?:\h\h:?)+\z/) ? [text.delete(":")].pack("H*") : invalid
      def section(name) = (config or invalid)[name].tap { |pairs| invalid if pairs.empty? }

      # The names and values in "a:b, c", or in the section that "@name" stands for.
      def items(text)
        return section(text[1..]).map { |name, value| [name.sub(/\.\d+\z/, ""), value] } if text.start_with?("@")

        text.split(",").map { |item| item.split(":", 2).map(&:strip) }
      end

      def content(oid, text)
        return unhex(text.delete_prefix("DER:")) if text.start_with?("DER:")
        return typed(text.delete_prefix("ASN1:")) if text.start_with?("ASN1:")

        case oid
        when "basicConstraints" then basic_constraints(items(text).to_h { |name, value| [name, value] })
        when "keyUsage", "nsCertType" then bit_string(ExtensionText::BITS[oid], items(text).map(&:first))
        when "extendedKeyUsage" then DER.sequence(*items(text).map { |name, value| DER.oid(value || name) })
        when "certificatePolicies" then DER.sequence(*items(text).map { |name,| DER.sequence(DER.oid(name)) })
        when "subjectAltName", "issuerAltName" then DER.sequence(*general_names(text))
        when "subjectKeyIdentifier" then DER.octets(text == "hash" ? key_hash(subject_request || subject_certificate) : unhex(text))
        when "authorityKeyIdentifier" then authority(items(text).to_h { |name, value| [name, value || "maybe"] })
        when "authorityInfoAccess" then DER.sequence(*items(text).map { |name, value| access(*name.split(";", 2), value) })
        when "crlDistributionPoints" then DER.sequence(*items(text).map { |name, value| distribution_point(name, value) })
        when "nameConstraints" then name_constraints(items(text))
        when "nsComment" then DER.element(0x16, text)
        when nil then invalid
        else raise NotImplementedError, "garv makes the extension #{oid} only from DER: or ASN1:"
        end
      end

      def typed(text)
        type, value = text.split(":", 2)
        return DER::NULL if type == "NULL"
        return DER.integer(Integer(value)) if type.match?(/\AINT(?:EGER)?\z/)

        tag = { "UTF8" => 12, "PRINTABLE" => 19, "IA5" => 22, "OCT" => 4, "OCTET" => 4 }[type.upcase.delete_suffix("STRING")]
        tag ? DER.element(tag, value) : raise(NotImplementedError, "garv cannot make an extension from ASN1:#{type}")
      end

      def basic_constraints(fields)
        invalid if fields.except("CA", "pathlen").any? || !fields.fetch("CA", "N").to_s.match?(/\A(?:true|false|y|yes|n|no)\z/i)
        authority = DER.element(0x01, "\xFF") if fields["CA"]&.match?(/\A[ty]/i)
        DER.sequence(authority, fields["pathlen"] && DER.integer(Integer(fields["pathlen"])))
      end

      def bit_string(known, names)
        places = names.map { |name| known.find_index { |short, long| [short.name, long].include?(name) } || invalid }
        bits = (0..(places.max or invalid)).map { |place| places.include?(place) ? 1 : 0 }.join
        DER.element(0x03, [-bits.size % 8, bits].pack("CB*"))
      end

      def key_hash(holder) = Digest.digest("SHA1", DER.read((holder or invalid).public_key.public_to_der)[1].bits)

      # A certificate that signs itself names its authority only when told "always".
      def authority(wanted)
        issuer = issuer_certificate or invalid
        own = issuer.equal?(subject_certificate)
        key = issuer.subject_key_identifier if wanted["keyid"] == "always" || (wanted["keyid"] && !own)
        key ||= own ? key_hash(issuer) : invalid if wanted["keyid"] == "always"
        named = wanted["issuer"] == "always" || (wanted["issuer"] && !key && !own)
        names = [DER.element(0xa1, DER.element(0xa4, issuer.issuer.to_der)), DER.element(0x82, DER.twos_complement(issuer.serial.to_i))]
        DER.sequence(key && DER.element(0x80, key), *(names if named))
      end

      def access(way, kind = nil, value) = DER.sequence(DER.oid(way), general_name(kind, value))

      def distribution_point(name, value)
        names = value ? [general_name(name, value)] : general_names(section(name).fetch("fullname") { invalid })
        DER.sequence(DER.element(0xa0, DER.element(0xa0, *names)))
      end

      def name_constraints(rules)
        lists = rules.group_by { |name,| { "permitted" => 0xa0, "excluded" => 0xa1 }[name[/\A\w+/]] or invalid }
        trees = lists.transform_values { |list| list.map { |name, value| DER.sequence(general_name(name[/;(.*)/, 1], value)) } }
        DER.sequence(*trees.sort.map { |tag, list| DER.element(tag, *list) })
      end

      def general_names(text)
        items(text).flat_map do |kind, value|
          next [general_name(kind, value)] unless value == "copy"

          if kind == "issuer"
            DER.read(issuer_certificate&.find_extension("subjectAltName")&.value_der || DER.sequence).children.map(&:to_der)
          else
            entries = (subject_certificate || subject_request || invalid).subject.to_a
            entries.filter_map { |type, mail| general_name("email", mail) if type == "emailAddress" }
          end
        end
      end

      def general_name(kind, value)
        case value && kind
        when *GeneralName::TEXT_TAGS.keys then DER.element(GeneralName::TEXT_TAGS[kind], value)
        when "IP" then DER.element(0x87, *value.split("/").map { |address| IPAddr.new(address).hton })
        when "RID" then DER.element(0x88, DER.oid_content(value))
        when "dirName" then DER.element(0xa4, Name.new(section(value).to_a).to_der)
        when "otherName" then value.split(";", 2).then { |oid, text| DER.element(0xa0, DER.oid(oid), DER.element(0xa0, typed(text.to_s))) }
        else invalid
        end
      end
    end
  end
end
