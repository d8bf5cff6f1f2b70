# frozen_string_literal: true

module Psych
  # Receives a stream as events. Each does nothing until a subclass overrides it.
  class Handler
    # The settings of an Emitter.
    class DumperOptions
      attr_accessor :line_width, :indentation, :canonical

      def initialize
        @line_width, @indentation, @canonical = 0, 2, false
      end
    end

    OPTIONS = DumperOptions.new
    EVENTS = %i[alias empty end_document end_mapping end_sequence end_stream scalar start_document start_mapping start_sequence
                start_stream].freeze
    [*EVENTS, :event_location].each { |name| define_method(name) { |*| nil } }

    def streaming? = false
  end

  # A Handler that writes each document to an IO as it ends. The events are in Go.
  class Emitter
    def initialize(io, options = Handler::OPTIONS)
      self.output = io
      self.line_width, self.indentation, self.canonical = options.line_width, options.indentation, options.canonical
    end
  end

  # A Handler that builds nodes. Each event returns its node.
  class TreeBuilder < Handler
    attr_reader :root

    def initialize
      @stack = []
    end

    def event_location(start_line, start_column, end_line, end_column)
      @start_line, @start_column, @end_line, @end_column = start_line, start_column, end_line, end_column
    end

    def start_stream(encoding) = enter(@root = Nodes::Stream.new(encoding))
    def start_document(version, tag_directives, implicit) = enter(Nodes::Document.new(version, tag_directives, implicit))
    def start_sequence(anchor, tag, implicit, style) = enter(Nodes::Sequence.new(anchor, tag, implicit, style))
    def start_mapping(anchor, tag, implicit, style) = enter(Nodes::Mapping.new(anchor, tag, implicit, style))
    def scalar(value, anchor, tag, plain, quoted, style) = mark_end(add(Nodes::Scalar.new(value, anchor, tag, plain, quoted, style)))
    def alias(anchor) = mark_end(add(Nodes::Alias.new(anchor)))
    def end_sequence = leave
    def end_mapping = leave
    def end_stream = leave

    def end_document(implicit_end = !streaming?)
      @last.implicit_end = implicit_end
      leave
    end

    private

    def add(node)
      @last.children << node if @last
      node.start_line, node.start_column = @start_line, @start_column if @start_line
      node
    end

    def mark_end(node)
      node.end_line, node.end_column = @end_line, @end_column if @end_line
      node
    end

    # Subclasses in gems, such as RuboCop's, read the innermost open node from @last.
    def enter(node)
      @stack << add(node)
      @last = node
    end

    def leave
      node = @stack.pop
      @last = @stack.last
      mark_end(node)
    end
  end

  module Handlers
    # Gives a block each document as it ends, and keeps none.
    class DocumentStream < TreeBuilder
      def initialize(&block)
        super()
        @block = block
      end

      def end_document(implicit_end = !streaming?)
        document = super
        root.children.clear
        @block.call(document)
      end
    end

    # Keeps every event, as a name and its arguments.
    class Recorder < Handler
      attr_reader :events

      def initialize
        @events = []
      end

      EVENTS.each { |name| define_method(name) { |*args| @events << [name, args] } }
    end
  end
end
