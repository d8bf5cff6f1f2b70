# frozen_string_literal: true

require "ripper/lexer"

class Ripper
  # Folds the tokens of a source into one value. A subclass defines on_EVENT(text, value), or on_default for the rest.
  class Filter
    def initialize(source, filename = "-", lineno = 1)
      @__lexer = Lexer.new(source, filename, lineno)
      @__token = nil
    end

    def filename = @__lexer.filename
    def lineno = @__token&.dig(0, 0)
    def column = @__token&.dig(0, 1)
    def state = @__token&.last

    def parse(initial = nil)
      @__lexer.lex.reduce(initial) do |value, token|
        _, event, text = @__token = token
        respond_to?(event, true) ? __send__(event, text, value) : on_default(event, text, value)
      end
    end

    private

    def on_default(_event, _text, value) = value
  end
end
