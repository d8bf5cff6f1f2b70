# frozen_string_literal: true

class Resolv
  class DNS
    # What can be asked for.
    class Query
      def self.decode_rdata(_input) = raise(DecodeError, "#{self} is query.")
      def encode_rdata(_output) = raise(EncodeError, "#{self.class} is query.")
    end

    # Declares a record's fields in their order on the wire, and from that its readers, encoding and decoding.
    module Layout
      # A field's kind is a directive of Array#pack, a number of bytes, or one of these.
      READERS = {
        name: :get_name.to_proc, whole_name: :get_name.to_proc, string: :get_string.to_proc, strings: :get_string_list.to_proc,
        rest: :get_bytes.to_proc, ipv4: ->(input) { IPv4.new(input.get_bytes(4)) }, ipv6: ->(input) { IPv6.new(input.get_bytes(16)) }
      }.freeze

      def self.read(input, kind) = kind.is_a?(String) ? input.get_unpack(kind)[0] : READERS[kind].call(input)

      def self.write(output, kind, value)
        case kind
        when String then output.put_pack(kind, value)
        when :name, :whole_name then output.put_name(Name.create(value), compress: kind == :name)
        when :string then output.put_string(value)
        when :strings then output.put_string_list(value)
        else output.put_bytes(kind == :rest ? value : value.address)
        end
      end

      def self.accept(kind, value) = { ipv4: IPv4, ipv6: IPv6, whole_name: Name }[kind]&.create(value) || value

      def self.declare(type, **fields)
        type.attr_reader(*fields.keys)
        type.define_singleton_method(:decode_rdata) do |input|
          allocate.tap { |record| fields.each { |name, kind| record.instance_variable_set(:"@#{name}", Layout.read(input, kind)) } }
        end
        type.define_method(:encode_rdata) { |output| fields.each { |name, kind| Layout.write(output, kind, public_send(name)) } }
        type.define_method(:initialize) do |*values|
          values = [values] if fields.values == [:strings] && values.any?
          raise ArgumentError, "wrong number of arguments (given #{values.size}, expected #{fields.size})" if values.size != fields.size

          fields.zip(values) { |(name, kind), value| instance_variable_set(:"@#{name}", Layout.accept(kind, value)) }
        end
      end
    end
    private_constant :Layout

    # A record's data.
    class Resource < Query
      ClassValue = nil
      ClassHash = {}
      attr_reader :ttl

      def self.get_class(type, network) = ClassHash[[type, network]] || Generic.create(type, network)

      def ==(other) = self.class == other.class && parts == other.__send__(:parts)
      def eql?(other) = self == other
      def hash = parts.hash

      # A type that has no class of its own.
      class Generic < Resource
        Layout.declare(self, data: :rest)

        def self.create(type, network)
          Class.new(Generic) do
            const_set(:TypeValue, type)
            const_set(:ClassValue, network)
          end
        end

        # Such classes are made afresh and not kept, since a server could name billions.
        def self.==(other) = super || (other.is_a?(Class) && [self, other].all? { |type| type < Generic } && numbers == other.numbers)
        def self.numbers = [self::TypeValue, self::ClassValue]
      end

      class DomainName < Resource
        Layout.declare(self, name: :name)
      end

      class ANY < Query
        TypeValue = 255
      end

      module IN
        ClassValue = 1
      end

      define = lambda do |scope, name, number, parent = Resource, **fields|
        type = scope.const_set(name, Class.new(parent))
        type.const_set(:TypeValue, number)
        Layout.declare(type, **fields) if fields.any?
        next unless scope == IN

        type.const_set(:ClassValue, IN::ClassValue)
        ClassHash[[number, IN::ClassValue]] = const_set(:"Type#{number}_Class#{IN::ClassValue}", type) # its name in CRuby's dumps
      end
      { NS: 2, CNAME: 5, PTR: 12 }.each { |name, number| define.call(self, name, number, DomainName) }
      define.call(self, :SOA, 6, mname: :name, rname: :name, serial: "N", refresh: "N", retry: "N", expire: "N", minimum: "N")
      define.call(self, :HINFO, 13, cpu: :string, os: :string)
      define.call(self, :MINFO, 14, rmailbx: :name, emailbx: :name)
      define.call(self, :MX, 15, preference: "n", exchange: :name)
      define.call(self, :TXT, 16, strings: :strings)
      define.call(self, :LOC, 29)
      define.call(self, :CAA, 257, flags: "C", tag: :string, value: :rest)
      %i[NS CNAME PTR SOA HINFO MINFO MX TXT LOC CAA ANY].each { |name| define.call(IN, name, const_get(name)::TypeValue, const_get(name)) }
      define.call(IN, :A, 1, address: :ipv4)
      define.call(IN, :WKS, 11, address: :ipv4, protocol: "C", bitmap: :rest)
      define.call(IN, :AAAA, 28, address: :ipv6)
      define.call(IN, :SRV, 33, priority: "n", weight: "n", port: "n", target: :whole_name)
      IN.const_set(:ServiceBinding, Class.new(Resource))
      { SVCB: 64, HTTPS: 65 }.each { |name, number| define.call(IN, name, number, IN::ServiceBinding) }

      class TXT
        def data = strings.join
      end

      class CAA
        def critical? = flags.anybits?(0x80)
      end

      private

      def parts = (instance_variables - [:@ttl]).sort.map { |name| instance_variable_get(name) }
    end
  end
end
