# frozen_string_literal: true

module OpenSSL
  module X509
    # A distinguished name. @sets has a list of [type, value, tag] for each of its parts; most lists have one entry.
    class Name
      include Comparable
      include OpenSSL::Marshal
      COMPAT = 0
      RFC2253 = 0x1110317
      ONELINE = 0x82031f
      MULTILINE = 0x2a40006
      DEFAULT_OBJECT_TYPE = 12
      OBJECT_TYPE_TEMPLATE = Hash.new(DEFAULT_OBJECT_TYPE).update(
        "C" => 19, "countryName" => 19, "serialNumber" => 19, "dnQualifier" => 19, "DC" => 22, "domainComponent" => 22, "emailAddress" => 22
      ).freeze
      # The encodings of the string types, by tag.
      CHARSETS = { 12 => "UTF-8", 28 => "UTF-32BE", 30 => "UTF-16BE", **[19, 20, 22, 26].product(["ISO-8859-1"]).to_h }.freeze
      private_constant :CHARSETS

      module RFC2253DN
        escape = "\\\\(?:\\h\\h|[,=+<>\\#;\\\\\" ])"
        ENTRY = /\G([A-Za-z][A-Za-z0-9]*|\d+(?:\.\d+)*)=
                 (?:\#((?:\h\h)+) | "((?:[^\\"]|#{escape})*)" | (?!["\#])((?:[^\\",=+<>\#;]|#{escape})*))/x
        private_constant :ENTRY

        def self.scan(text)
          bytes, at, entries = text.b, 0, []
          loop do
            found = ENTRY.match(bytes, at)
            after = bytes[found.end(0)] if found
            raise NameError, "multi-valued RDN is not supported: #{text}" if after == "+"
            raise NameError, "malformed RDN: #{text.byteslice(0, at)}=>#{text.byteslice(at..)}" unless found && [nil, ","].include?(after)

            type, hex, *plain = found.captures
            node = DER.as(NameError) { DER.read([hex].pack("H*")) } if hex
            value, tag = node ? [node.content, node.tag] : unescape(plain.join)
            entries.unshift([type, value.force_encoding(text.encoding), *tag])
            return entries unless after

            at = found.end(0) + 1
          end
        end

        def self.unescape(text) = text.b.gsub(/\\(\h\h|.)/) { $1.size == 2 ? $1.hex.chr : $1 }
        private_class_method :unescape
      end

      class << self
        def parse_rfc2253(text, template = OBJECT_TYPE_TEMPLATE) = new(RFC2253DN.scan(text), template)

        def parse_openssl(text, template = OBJECT_TYPE_TEMPLATE)
          parts = text.start_with?("/") ? text[1..].split("/") : text.split(",").map(&:strip)
          new(parts.map { |part| part.split("=", 2) }, template)
        end
        alias parse parse_openssl
      end

      def initialize(source = nil, template = OBJECT_TYPE_TEMPLATE)
        @sets = []
        entries = Array.try_convert(source || [])
        entries ? entries.each { |type, value, tag| add_entry(type, value, tag || template[type]) } : DER.as(NameError) { read(source) }
      end

      def to_a = @sets.flatten(1).map { |type, value, tag| [type.dup, value.dup, tag] }
      def to_der = @der&.dup || DER.sequence(*@sets.map { |set| encode(set) })
      def cmp(other) = ([canonical.size, canonical] <=> [other.canonical.size, other.canonical] if other.is_a?(Name))
      alias <=> cmp
      def eql?(other) = self == other
      def hash = Digest.digest("SHA1", canonical).unpack1("V")
      def hash_old = Digest.digest("MD5", to_der).unpack1("V")
      def to_utf8 = spell(",", "+", reverse: true) { |type, text| "#{type}=#{escape(text)}" }.force_encoding(Encoding::UTF_8)
      def inspect = "#<#{self.class} #{to_utf8}>"
      def pretty_print(printer) = printer.object_group(self) { printer.text(" #{to_s(RFC2253)}") }

      def to_s(format = nil)
        case format
        when nil
          parts = @sets.map { |set| set.map { |type, value| "#{type}=#{value.gsub(%r{[/+]}, '\\\\\0')}" }.join("+") }
          visible(parts.map { |part| "/#{part}" }.join, "\\x")
        when COMPAT then spell(", ", "+") { |type, text| "#{type}=#{visible(text, "\\x")}" }
        when RFC2253 then visible(to_utf8, "\\")
        when ONELINE then spell(", ", " + ") { |type, text| "#{type} = #{visible(quote(text), "\\")}" }
        when MULTILINE then spell("\n", " + ") { |type, text| "#{(OIDs.long(type) || type).ljust(25)} = #{visible(text, "\\")}" }
        else raise NotImplementedError, "garv writes a name only as COMPAT, RFC2253, ONELINE or MULTILINE"
        end
      end

      # set is 0 for a new part, -1 to join the part before loc, and 1 to join the part at it.
      def add_entry(type, value, tag = nil, loc: -1, set: 0)
        value = Primitives.bytes(value)
        number = OIDs.dotted(Primitives.bytes(type)) or raise NameError, "X509_NAME_add_entry_by_txt: invalid field name (name=#{type})"
        entry = [OIDs.short(number) || number, value, tag || OBJECT_TYPE_TEMPLATE[type]]
        owners = @sets.each_with_index.flat_map { |entries, i| [i] * entries.size }
        loc = owners.size unless loc.between?(0, owners.size)
        joined = set.negative? ? (owners[loc - 1] if loc.positive?) : (owners[loc] if set.positive?)
        @sets, @der, @canonical = @sets.map(&:dup), nil, nil
        joined ? @sets[joined].push(entry).sort_by! { |one| encode([one]) } : @sets.insert(owners[loc] || -1, [entry])
        self
      end

      protected

      # The form in which names are compared: UTF-8, in lower case, with single spaces.
      def canonical
        return @canonical if @canonical

        fold = ->(type, value, tag) { CHARSETS[tag] ? [type, utf8(value, tag).split.join(" ").b.downcase, 12] : [type, value, tag] }
        bytes = @sets.map { |set| encode(set.map { |entry| fold.call(*entry) }) }.join.b
        frozen? ? bytes : @canonical = bytes
      end

      private

      def encode(set) = DER.set(*set.map { |type, value, tag| DER.sequence(DER.oid(type), DER.element(tag, value)) })
      def utf8(value, tag) = tag == 12 || !CHARSETS[tag] ? value : value.encode("UTF-8", CHARSETS[tag], invalid: :replace).b
      def escape(text) = text.gsub(/[,+"\\<>;]|\A[ #]| \z/, '\\\\\0').gsub(/[\x00-\x1f\x7f]/) { |byte| format("\\%02X", byte.ord) }
      def quote(text) = text.gsub(/["\\]/, '\\\\\0').then { |safe| text.match?(/[,+<>;]|\A[ #]| \z/) ? "\"#{safe}\"" : safe }
      def visible(text, mark) = text.b.gsub(/[^ -~]/) { |byte| format("%s%02X", mark, byte.ord) }

      def read(source)
        node = DER.read(DER.source(source))
        @sets = node.children.map { |set| set.children.map { |entry| [entry[0].oid, entry[1].content, entry[1].tag] } }
        @der = node.to_der
      end

      def spell(between, within, reverse: false)
        sets = reverse ? @sets.reverse.map(&:reverse) : @sets
        sets.map { |set| set.map { |type, value, tag| yield type, utf8(value, tag) }.join(within) }.join(between).b
      end
    end
  end
end
