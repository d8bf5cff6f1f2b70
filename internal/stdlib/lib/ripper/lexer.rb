# frozen_string_literal: true

require "ripper/core"

class Ripper
  class << self
    # Returns [[line, column], event, text, state] for each token.
    def lex(source, filename = "-", lineno = 1, **) = Lexer.new(source, filename, lineno).lex(**)
    def tokenize(source, filename = "-", lineno = 1, **) = Lexer.new(source, filename, lineno).tokenize(**)
    def slice(*) = raise(NotImplementedError, "garv's Ripper has no patterns of tokens")
  end

  # Lists the tokens of a source, valid or not.
  class Lexer < Ripper
    # A set of EXPR_ bits.
    class State
      attr_reader :to_int

      def initialize(bits)
        @to_int = bits.to_int
        freeze
      end

      def to_s = Ripper.lex_state_name(to_int)
      def pretty_print(printer) = printer.text(to_s)
      def ==(other) = to_int == (other.is_a?(State) ? other.to_int : other)
      def [](key) = ({ 0 => to_int, to_int: }[key])
      %i[& |].each { |name| define_method(name) { |bits| State.new(to_int.__send__(name, bits.to_int)) } }
      %i[allbits? anybits? nobits?].each { |name| define_method(name) { |bits| to_int.__send__(name, bits) } }
      alias to_i to_int
      alias inspect to_s
    end

    # A token, or an error with its message.
    class Elem
      FIELDS = %i[pos event tok state message].freeze
      private_constant :FIELDS
      attr_accessor(*FIELDS)

      def initialize(pos, event, tok, state, message = nil)
        @pos, @event, @tok, @state, @message = pos, event, tok, State.new(state), message
      end

      def to_a = [pos, event, tok, state, *message]
      def [](key) = (to_a[key.is_a?(Integer) ? key : FIELDS.index(key)] if FIELDS.include?(key) || (0..4).cover?(key))
      def inspect = ["#<#{self.class}: #{event}@#{pos.join(":")}:#{state}", tok.inspect, *message].join(": ") << ">"
      alias to_s inspect
    end

    attr_reader :errors

    def lex(**) = in_order(parse(**)).map(&:to_a)
    def tokenize(**) = in_order(parse(**)).map(&:tok)

    # Returns the tokens and the errors together. An error comes before the token at its place.
    def scan(**) = parse(**).then { in_order(errors + it) }

    # Returns the tokens in the order of reading.
    def parse(raise_errors: false)
      @errors = []
      @elements = []
      @__scanner.run(tree: false)
      raise SyntaxError, @errors.first.message if raise_errors && @errors.any?

      @elements
    end

    private

    def in_order(elements) = elements.sort_by.with_index { |element, i| (((element.pos[0] << 31) + element.pos[1]) * elements.size) + i }
    def element(event, text, message = nil, shift: 0) = Elem.new([lineno, column + shift], event, text, state, message)
    def on_parse_error(message) = @errors << element(:on_parse_error, token, message)
    def compile_error(message) = @errors << element(:compile_error, token, message)

    (SCANNER_EVENTS - [:tstring_content]).each do |name|
      event = :"on_#{name}"
      define_method(event) { |text| element(event, text).tap { @elements << it } }
    end

    # The indentation that a line of a <<~ heredoc loses is a token of its own.
    def on_tstring_content(text)
      indent = @__scanner.current.indent
      @elements << element(:on_ignored_sp, text.byteslice(0, indent)) if indent.positive?
      @elements << element(:on_tstring_content, text.byteslice(indent..), shift: indent) if indent < text.bytesize
      @elements.last
    end
  end
end
