# frozen_string_literal: true

module Psych
  # The syntax tree of YAML. The parser in Go sets the same instance variables as these constructors.
  module Nodes
    Buffer = Struct.new(:text) do
      def write(more) = text << more
    end
    private_constant :Buffer

    class Node
      include Enumerable
      attr_reader :children, :tag
      attr_accessor :start_line, :start_column, :end_line, :end_column

      def initialize
        @children = []
      end

      # Visits each node after its children.
      def each(&block) = block ? Visitors::DepthFirst.new(block).accept(self) : to_enum(:each)

      def to_ruby(symbolize_names: false, freeze: false, strict_integer: false, parse_symbols: true)
        Visitors::ToRuby.create(symbolize_names:, freeze:, strict_integer:, parse_symbols:).accept(self)
      end
      alias transform to_ruby

      def yaml(io = nil, options = {})
        output = io || Buffer.new(+"")
        Visitors::Emitter.new(output, options).accept(self)
        io || output.text
      end
      alias to_yaml yaml

      def alias? = is_a?(Alias)
      def document? = is_a?(Document)
      def mapping? = is_a?(Mapping)
      def scalar? = is_a?(Scalar)
      def sequence? = is_a?(Sequence)
      def stream? = is_a?(Stream)
    end

    class Stream
      ANY = 0
      UTF8 = 1
      UTF16LE = 2
      UTF16BE = 3
      attr_accessor :encoding

      def initialize(encoding = UTF8)
        super()
        @encoding = encoding
      end
    end

    class Document
      attr_accessor :version, :tag_directives, :implicit, :implicit_end

      def initialize(version = [], tag_directives = [], implicit = false)
        super()
        @version, @tag_directives, @implicit, @implicit_end = version, tag_directives, implicit, true
      end

      def root = children.first
    end

    # What sequences and mappings share.
    module Collection
      ANY = 0
      BLOCK = 1
      FLOW = 2
      attr_accessor :anchor, :tag, :implicit, :style

      def initialize(anchor = nil, tag = nil, implicit = true, style = BLOCK)
        super()
        @anchor, @tag, @implicit, @style = anchor, tag, implicit, style
      end
    end
    Sequence.include(Collection)
    Mapping.include(Collection)
    private_constant :Collection

    class Scalar
      ANY = 0
      PLAIN = 1
      SINGLE_QUOTED = 2
      DOUBLE_QUOTED = 3
      LITERAL = 4
      FOLDED = 5
      attr_accessor :value, :anchor, :tag, :plain, :quoted, :style

      def initialize(value, anchor = nil, tag = nil, plain = true, quoted = false, style = ANY)
        @value, @anchor, @tag, @plain, @quoted, @style = value, anchor, tag, plain, quoted, style
      end
    end

    class Alias
      attr_accessor :anchor

      def initialize(anchor)
        @anchor = anchor
      end
    end
  end
end
