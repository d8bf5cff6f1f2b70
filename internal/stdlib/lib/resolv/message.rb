# frozen_string_literal: true

# Names and messages, and their form on the wire (RFC 1035).
class Resolv
  class DNS
    module OpCode
      { Query: 0, IQuery: 1, Status: 2, Notify: 4, Update: 5 }.each { |name, code| const_set(name, code) }
    end

    module RCode
      %i[NoError FormErr ServFail NXDomain NotImp Refused YXDomain YXRRSet NXRRSet NotAuth NotZone].each_with_index do |name, code|
        const_set(name, code)
      end
      %i[BADSIG BADKEY BADTIME BADMODE BADNAME BADALG].each.with_index(16) { |name, code| const_set(name, code) }
      BADVERS = 16
    end

    module Label
      def self.split(text) = text.scan(/[^.]+/).map { |label| Str.new(label) }

      # A label keeps its case, and is compared without it.
      class Str
        include Valued
        attr_reader :string, :downcase
        alias to_s string

        def initialize(string)
          @string = string
          @downcase = string.b.downcase
        end

        private

        def parts = downcase
      end
    end

    class Name
      include Valued

      def self.create(name)
        return name if name.is_a?(Name)
        raise ArgumentError, "cannot interpret as DNS name: #{name.inspect}" unless name.is_a?(String)

        new(Label.split(name), name.end_with?("."))
      end

      def initialize(labels, absolute = true)
        @labels = labels.map { |label| label.is_a?(Label::Str) ? label : Label::Str.new(label) }
        @absolute = absolute
      end

      def absolute? = @absolute
      def to_a = @labels
      def length = @labels.size
      def [](index) = @labels[index]
      def to_s = @labels.join(".")
      def inspect = "#<#{self.class}: #{self}#{"." if absolute?}>"

      def subdomain_of?(other)
        raise ArgumentError, "not a domain name: #{other.inspect}" unless other.is_a?(Name)

        absolute? == other.absolute? && length > other.length && @labels.last(other.length) == other.to_a
      end

      private

      def parts = [@labels, @absolute]
    end

    class Message
      SECTIONS = %i[answer authority additional].freeze
      FLAGS = { qr: [15, 1], opcode: [11, 15], aa: [10, 1], tc: [9, 1], rd: [8, 1], ra: [7, 1], rcode: [0, 15] }.freeze # shift and mask
      private_constant :SECTIONS, :FLAGS

      attr_accessor :id, *FLAGS.keys
      attr_reader :question, *SECTIONS

      def self.decode(bytes)
        input = MessageDecoder.new(bytes)
        id, flags, questions, *counts = input.get_unpack("n6")
        message = new(id)
        FLAGS.each { |name, (shift, mask)| message.public_send(:"#{name}=", (flags >> shift) & mask) }
        return message if message.tc == 1 # the rest may be cut anywhere

        questions.times { message.add_question(*input.get_question) }
        SECTIONS.zip(counts) { |section, count| count.times { message.public_send(section) << input.get_rr } }
        message
      end

      def initialize(id = DNS.random(1 << 16))
        @id = id
        @qr = @opcode = @aa = @tc = @rd = @ra = @rcode = 0
        @question, @answer, @authority, @additional = [], [], [], []
      end

      def ==(other)
        other.is_a?(Message) && [:id, :question, *FLAGS.keys, *SECTIONS].all? { |name| public_send(name) == other.public_send(name) }
      end

      def add_question(name, type) = question << [Name.create(name), type]
      def each_question = question.each { |entry| yield(*entry) }
      def each_resource = (answer + authority + additional).each { |record| yield(*record) }

      SECTIONS.each do |section|
        define_method(:"add_#{section}") { |name, ttl, data| public_send(section) << [Name.create(name), ttl, data] }
        define_method(:"each_#{section}") { |&block| public_send(section).each { |record| block.call(*record) } }
      end

      def encode
        out = MessageEncoder.new
        flags = FLAGS.sum { |name, (shift, mask)| (public_send(name) & mask) << shift }
        out.put_pack("n6", id, flags, *[question, answer, authority, additional].map(&:size))
        each_question { |name, type| out.put_name(name) && out.put_pack("nn", type::TypeValue, type::ClassValue) }
        each_resource do |name, ttl, data|
          out.put_name(name)
          out.put_pack("nnN", data.class::TypeValue, data.class::ClassValue, ttl)
          out.put_length16 { data.encode_rdata(out) }
        end
        out.to_s
      end

      class MessageEncoder
        def initialize
          @bytes = "".b
          @suffixes = {}
          yield self if block_given?
        end

        def to_s = @bytes
        def put_bytes(bytes) = @bytes << bytes.b
        def put_pack(template, *values) = put_bytes(values.pack(template))

        def put_string(text)
          raise EncodeError, "a string is longer than 255 bytes" if text.bytesize > 255

          put_pack("Ca*", text.bytesize, text)
        end

        def put_string_list(texts) = texts.each { |text| put_string(text) }
        def put_label(label) = label.to_s.bytesize > 63 ? raise(EncodeError, "a label is longer than 63 bytes") : put_string(label.to_s)
        def put_name(name, compress: true) = put_labels(name.to_a, compress:)

        def put_length16
          start = put_bytes("\0\0").bytesize
          yield
          @bytes.bytesplice(start - 2, 2, [@bytes.bytesize - start].pack("n"))
        end

        # A name that ends as an earlier one does points back to that.
        def put_labels(labels, compress: true)
          labels.each_with_index do |label, i|
            return put_pack("n", 0xc000 | @suffixes[labels[i..]]) if compress && @suffixes[labels[i..]]

            @suffixes[labels[i..]] = @bytes.bytesize if @bytes.bytesize < 0x4000
            put_label(label)
          end
          put_bytes("\0")
        end
      end

      class MessageDecoder
        def initialize(bytes)
          @bytes = bytes.b
          @at = 0
          @limit = @bytes.bytesize
          yield self if block_given?
        end

        def inspect = "#<#{self.class}: #{@bytes.byteslice(0, @at).inspect} #{@bytes.byteslice(@at..).inspect}>"
        def get_string = get_bytes(get_bytes(1).ord)
        def get_string_list = get_list { get_string }
        def get_label = Label::Str.new(get_string)
        def get_name = Name.new(get_labels)
        def get_question = [get_name, Resource.get_class(*get_unpack("nn"))]
        def get_list = [].tap { |items| items << yield while @at < @limit }

        def get_bytes(size = @limit - @at)
          raise DecodeError, "limit exceeded" if @at + size > @limit

          @bytes.byteslice(@at, size).tap { @at += size }
        end

        def get_unpack(template)
          size = template.scan(/([cCnN])(\d*)/).sum { |code, count| { "n" => 2, "N" => 4 }.fetch(code, 1) * [count.to_i, 1].max }
          get_bytes(size).unpack(template)
        end

        def get_length16
          size, = get_unpack("n")
          outer = @limit
          raise DecodeError, "limit exceeded" if @at + size > outer

          @limit = @at + size
          yield(size).tap { @at < @limit ? raise(DecodeError, "junk exists") : @limit = outer }
        end

        # Each pointer must lead further back than the last, so that there can be no loop.
        def get_labels
          labels, earliest, resume = [], @at, nil
          until (size = get_bytes(1).ord).zero?
            if size < 0xc0
              labels << Label::Str.new(get_bytes(size))
              raise DecodeError, "name label data exceed 255 octets" if labels.sum { |label| label.string.bytesize + 1 } > 255
            else
              target = ((size & 0x3f) << 8) | get_bytes(1).ord
              raise DecodeError, "non-backward name pointer" if target >= earliest

              resume ||= @at
              @at = earliest = target
            end
          end
          @at = resume || @at
          labels
        end

        def get_rr
          name, type = get_question
          ttl, = get_unpack("N")
          data = get_length16 { type.decode_rdata(self) }
          data.instance_variable_set(:@ttl, ttl)
          [name, ttl, data]
        end
      end
    end
  end
end
