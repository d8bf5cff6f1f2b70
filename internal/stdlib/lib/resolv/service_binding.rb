# frozen_string_literal: true

# SVCB and HTTPS records (RFC 9460).
class Resolv
  class DNS
    class SvcParam
      ClassHash = Hash.new { |_, key| Generic.create(key.is_a?(Integer) ? key : Integer(key[/\Akey(\d+)\z/, 1] || key.to_s)) }

      def self.key_name = self::KeyName
      def self.key_number = self::KeyNumber

      class Generic < SvcParam
        attr_reader :value

        def self.decode(input) = new(input.get_bytes)
        def self.create(number) = Class.new(Generic) { const_set(:KeyName, :"key#{const_set(:KeyNumber, number)}") }
        def initialize(value) = @value = value
        def encode(output) = output.put_bytes(value)
      end

      # Each has a key, a reader, and ways to take its value from a program, to read it and to write it.
      hints = lambda do |key, type, size|
        [key, :addresses, ->(list) { list.map { |one| type.create(one) } },
         ->(input) { input.get_list { type.new(input.get_bytes(size)) } }, ->(list) { list.map(&:address).join }]
      end
      {
        Mandatory: [:mandatory, :keys, ->(keys) { keys.map(&:to_int) }, ->(input) { input.get_bytes.unpack("n*") },
                    ->(keys) { keys.sort.pack("n*") }],
        ALPN: [:alpn, :protocol_ids, ->(ids) { ids.map(&:to_str) }, :get_string_list,
               ->(ids) { ids.map { |id| [id.bytesize, id].pack("Ca*") }.join }],
        NoDefaultALPN: [:"no-default-alpn", nil, :itself, :get_bytes, ->(_) { "" }],
        Port: [:port, :port, :to_int, ->(input) { input.get_unpack("n")[0] }, ->(port) { [port].pack("n") }],
        IPv4Hint: hints.call(:ipv4hint, IPv4, 4), IPv6Hint: hints.call(:ipv6hint, IPv6, 16),
        DoHPath: [:dohpath, :template, :to_str, ->(input) { input.get_bytes.force_encoding(Encoding::UTF_8) }, :itself]
      }.zip([0, 1, 2, 3, 4, 6, 7]) do |(name, (key, reader, accept, read, write)), number|
        ClassHash[key] = ClassHash[number] = const_set(name, Class.new(self) do
          const_set(:KeyName, key)
          const_set(:KeyNumber, number)
          attr_reader(*reader)

          define_singleton_method(:decode) { |input| new(read.to_proc.call(input)) }
          define_method(:initialize) { |value = nil| instance_variable_set(:"@#{reader}", accept.to_proc.call(value)) if reader }
          define_method(:encode) { |output| output.put_bytes(write.to_proc.call(reader && public_send(reader))) }
        end)
      end
    end

    class SvcParams
      include Enumerable

      def self.decode(input)
        new(input.get_list { SvcParam::ClassHash[input.get_unpack("n")[0]].then { |type| input.get_length16 { type.decode(input) } } })
      end

      def initialize(params = []) = @params = params.to_h { |param| [param.class.key_number, param] }
      def [](key) = @params[SvcParam::ClassHash[key].key_number]
      def delete(key) = @params.delete(SvcParam::ClassHash[key].key_number)
      def add(param) = @params[param.class.key_number] = param
      def each(&) = @params.each_value(&)
      def empty? = @params.empty?

      def encode(output)
        @params.keys.sort.each { |number| output.put_pack("n", number) && output.put_length16 { @params[number].encode(output) } }
      end
    end

    class Resource::IN::ServiceBinding
      attr_reader :priority, :target, :params

      def self.decode_rdata(input) = new(input.get_unpack("n")[0], input.get_name, SvcParams.decode(input))

      def initialize(priority, target, params = [])
        @priority, @target, @params = priority.to_int, Name.create(target), SvcParams.new(params)
      end

      def alias_mode? = priority.zero?
      def service_mode? = !alias_mode?

      def encode_rdata(output)
        output.put_pack("n", priority)
        output.put_name(target, compress: false)
        params.encode(output)
      end
    end
  end
end
