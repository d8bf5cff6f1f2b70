# frozen_string_literal: true

# The parts of the extension that never touch a tree.
module Nokogiri
  # The gem and its users choose their ways by these. They name the build whose behaviour garv follows.
  LIBXML_COMPILED_VERSION = "2.13.9"
  LIBXML_LOADED_VERSION = "21309"
  LIBXSLT_COMPILED_VERSION = "1.1.43"
  LIBXSLT_LOADED_VERSION = "10143"
  LIBXML2_PATCHES = %w[
    0001-Remove-script-macro-support.patch 0002-Update-entities-to-remove-handling-of-ssi.patch 0009-allow-wildcard-namespaces.patch
  ].freeze
  LIBXSLT_PATCHES = [].freeze
  PACKAGED_LIBRARIES = PRECOMPILED_LIBRARIES = LIBXML_ICONV_ENABLED = true
  LIBXML_ZLIB_ENABLED = LIBXML_HTTP_ENABLED = LIBXSLT_DATETIME_ENABLED = false
  LIBXML_MEMORY_MANAGEMENT = "ruby"

  module Test
    # Sets the handler of another user of libxml2 in the process, which nokogiri must never call. garv has no such user.
    def self.__foreign_error_handler = nil
  end

  class EncodingHandler
    private_class_method :new
    attr_reader :name

    def initialize(name)
      @name = name
    end
  end

  module XSLT
    def self.register(_uri, _handler) = raise(NotImplementedError, "XSLT is not supported")

    class Stylesheet
      def self.parse_stylesheet_doc(_document) = raise(NotImplementedError, "XSLT is not supported")
    end
  end

  module XML
    class Schema
      def self.from_document(*) = raise(NotImplementedError, "#{self} is not supported")
    end

    class RelaxNG < Schema; end

    class Node
      protected def safe_process_xinclude(_options) = raise(NotImplementedError, "XInclude is not supported")

      private def process_xincludes(options)
        do_xinclude(options) # it raises if there is anything to include
      end
    end

    class DTD
      def validate(_document) = raise(NotImplementedError, "validating against a DTD is not supported")
    end

    class EntityDecl
      INTERNAL_GENERAL, EXTERNAL_GENERAL_PARSED, EXTERNAL_GENERAL_UNPARSED, INTERNAL_PARAMETER, EXTERNAL_PARAMETER,
        INTERNAL_PREDEFINED = *1..6
    end

    class ElementContent
      private_class_method :new
      attr_reader :type, :occur, :prefix, :name
      private attr_reader :c1, :c2

      def initialize(document, type, occur, *details)
        @document, @type, @occur = document, type, occur
        @prefix, @name, @c1, @c2 = details
      end
    end

    module SAX
      # The options of whatever has a @stream.
      module StreamOptions
        def replace_entities = @stream.options.anybits?(ParseOptions::NOENT)

        def replace_entities=(wanted)
          switch_option(ParseOptions::NOENT, wanted)
        end

        private

        def switch_option(bit, wanted)
          @stream.options = wanted ? @stream.options | bit : @stream.options & ~bit
        end

        def open_stream(encoding, file)
          @stream = Stream.new(html?, encoding, file)
        end

        def html? = false
      end
      private_constant :Stream, :StreamOptions

      class Parser
        private def initialize_native = self
      end

      class ParserContext
        include StreamOptions

        class << self
          def native_memory(input, encoding)
            raise TypeError, "wrong argument type #{input.nil? ? "nil" : input.class} (expected String)" unless input.is_a?(String)
            raise "input string cannot be empty" if input.empty?

            allocate.__send__(:prepare, encoding) { |document, stream| stream.feed(document, input, true) }
          end

          def native_io(io, encoding)
            raise TypeError, "argument expected to respond to :read" unless io.respond_to?(:read)

            allocate.__send__(:prepare, encoding) { |document, stream| pour(io, document, stream) }
          end

          def native_file(path, encoding)
            path = File.path(path)
            allocate.__send__(:prepare, encoding) { |document, stream| File.open(path, "rb") { pour(_1, document, stream) } }
          end

          private def pour(io, document, stream)
            until stream.finished?
              chunk = io.read(4096) || ""
              stream.feed(document, chunk, chunk == "")
            end
          end
        end

        def parse_with(parser)
          raise ArgumentError, "argument must be a Nokogiri::XML::SAX::Parser" unless parser.is_a?(Parser)

          @source.call(parser.document, @stream)
          nil
        end

        def line = @stream.position[0]
        def column = @stream.position[1]
        def recovery = @stream.options.anybits?(ParseOptions::RECOVER)

        def recovery=(wanted)
          switch_option(ParseOptions::RECOVER, wanted)
        end

        private def prepare(encoding, &source)
          raise TypeError, "argument must be an Encoding object" unless encoding.nil? || encoding.is_a?(Encoding)

          open_stream(encoding&.name, nil)
          @source = source
          self
        end
      end

      class PushParser
        include StreamOptions

        def options = @stream.options

        def options=(bits)
          @stream.options = bits
        end

        private

        def initialize_native(parser, file, encoding = nil)
          raise ArgumentError, "Unsupported Encoding" if encoding && !EncodingHandler[encoding]

          @receiver = parser
          open_stream(encoding, file)
        end

        def native_write(chunk, last)
          @stream.feed(@receiver.document, chunk || "", last)
          failure = @stream.failure
          failure ? raise(failure) : self
        end
      end
    end
  end

  module HTML4
    module SAX
      class Parser < XML::SAX::Parser; end

      class ParserContext < XML::SAX::ParserContext
        private def html? = true
      end

      class PushParser < XML::SAX::PushParser
        private def html? = true
      end
    end

    # The gem has a table of the elements, and answers the other questions from it.
    class ElementDescription
      def self.[](name) = DefaultDescriptions.key?(name.downcase) ? new(name.downcase) : nil
      private_class_method :new
      attr_reader :name

      def initialize(name)
        @name = name
      end

      def empty? = default_desc.empty
      def inline? = default_desc.isinline
      def sub_elements = Array(default_desc.subelts).flatten
      def optional_attributes = default_desc.attrs_opt.flatten
      def deprecated_attributes = default_desc.attrs_depr.flatten
      def required_attributes = default_desc.attrs_req.flatten
    end

    class EntityLookup
      def get(name)
        code = code_of(name)
        EntityDescription.new(code, name, format("U+%04X", code)) unless code.zero?
      end
    end
  end
end
