# frozen_string_literal: true

require_relative "ripper/source"
require_relative "ripper/tokens"
require_relative "ripper/tree"

# Reads Ruby source into tokens or an S-expression. CRuby's interface of parser events is not here.
class Ripper
  class << self
    # Returns the tree, or nil if the source is not valid.
    def sexp(source, path = "-", line = 1, raise_errors: false)
      text = read(source)
      Tree.new(Source.new(text, line)).build(parse_tree(text, path).first)
    rescue SyntaxError
      raise if raise_errors
    end

    # Returns [[line, column], kind, text, nil] for each token. The last place is that of CRuby's lexer state.
    def lex(source, path = "-", line = 1, **)
      text = read(source)
      Tokens.new(Source.new(text, line), *parse_tree(text, path)).to_a
    end

    def tokenize(...) = lex(...).map { it[2] }

    def new(*) = raise(NotImplementedError, "garv's Ripper has only .sexp, .lex and .tokenize")

    private

    def read(source)
      String.try_convert(source) || (source.read if source.respond_to?(:read)) ||
        raise(TypeError, "wrong argument; expected String or IO, but got #{source.class}")
    end
  end

  private_constant :Source, :Tokens, :Tree
end
