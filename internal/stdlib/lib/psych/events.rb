# frozen_string_literal: true

module Psych
  # Receives a document as events. Each does nothing until a subclass overrides it.
  class Handler
    EVENTS = %i[start_stream end_stream start_document end_document start_sequence end_sequence start_mapping end_mapping
                scalar alias empty].freeze
    [*EVENTS, :event_location].each { |name| define_method(name) { |*| nil } }

    def streaming? = false
  end

  # Tells a Handler the events of a text, one document at a time.
  class Parser
    ANY = 0
    UTF8 = 1
    UTF16LE = 2
    UTF16BE = 3
    attr_accessor :handler

    def initialize(handler = Handler.new)
      @handler = handler
    end

    def parse(yaml, path = yaml.respond_to?(:path) ? yaml.path : nil)
      handler.start_stream(UTF8)
      Psych.parse_stream(yaml, filename: path) { |document| replay(document) }
      handler.end_stream
      self
    end

    private

    def replay(node)
      handler.event_location(node.start_line, node.start_column, node.start_line, node.start_column)
      return handler.alias(node.anchor) if node.alias?
      return handler.scalar(node.value, node.anchor, node.tag, node.plain, node.quoted, node.style) if node.scalar?

      if node.document? then handler.start_document(node.version, node.tag_directives, node.implicit)
      else handler.public_send(node.mapping? ? :start_mapping : :start_sequence, node.anchor, node.tag, node.implicit, node.style)
      end
      node.children.each { |child| replay(child) }
      node.document? ? handler.end_document(node.implicit_end) : handler.public_send(node.mapping? ? :end_mapping : :end_sequence)
    end
  end

  # A Handler that builds nodes.
  class TreeBuilder < Handler
    attr_reader :root

    def event_location(line, column, *) = (@line, @column = line, column)
    def start_stream(encoding) = (@open = [@root = Nodes::Stream.new(encoding)]).last
    def start_document(*) = enter(Nodes::Document.new(*))
    def start_sequence(*) = enter(Nodes::Sequence.new(*))
    def start_mapping(*) = enter(Nodes::Mapping.new(*))
    def scalar(*) = add(Nodes::Scalar.new(*))
    def alias(anchor) = add(Nodes::Alias.new(anchor))
    def end_document(implicit = !streaming?) = @open.pop.tap { |document| document.implicit_end = implicit }
    def end_stream = @open.pop
    alias end_sequence end_stream
    alias end_mapping end_stream

    private

    def enter(node) = @open.push(add(node)).last

    def add(node)
      node.start_line, node.start_column = @line, @column
      @open.last.children << node
      node
    end
  end

  # A Handler that writes YAML to an IO when the stream ends.
  class Emitter < TreeBuilder
    attr_accessor :indentation, :line_width

    def initialize(io)
      super()
      @io, @indentation, @line_width = io, 2, 80
    end

    def end_stream = super.yaml(@io, { indentation:, line_width: })
  end

  # Psych's own names for the two conversions.
  module Visitors
    YAMLTree = Dumper

    class ToRuby < Loader
      def self.create(**) = new(nil, ClassLoader.new, **)
      def initialize(_scanner, classes, **) = super(classes, **)
    end
  end
end
