# frozen_string_literal: true

class Ripper
  # A text in which places are spans: pairs of byte offsets.
  class Source
    KEYWORDS = %w[
      BEGIN END __ENCODING__ __FILE__ __LINE__ alias and begin break case class def defined? do else elsif end ensure false for if in
      module next nil not or redo rescue retry return self super then true undef unless until when while yield
    ].to_set.freeze
    PUNCTUATION = {
      "(" => :lparen, ")" => :rparen, "[" => :lbracket, "]" => :rbracket, "{" => :lbrace, "}" => :rbrace, "," => :comma,
      "." => :period, ";" => :semicolon, "\n" => :nl, "\r\n" => :nl, "->" => :tlambda, "`" => :backtick
    }.freeze
    KINDS = {
      /\A\$([1-9]|[&`'+])/ => :backref, /\A\$/ => :gvar, /\A@@/ => :cvar, /\A@/ => :ivar, /\A\?./m => :CHAR,
      /\A[-+]?\d.*i\z/ => :imaginary, /\A[-+]?\d.*r\z/ => :rational, /\A[-+]?\d[\d_]*[.eE]/ => :float, /\A[-+]?\d/ => :int,
      /[^:]:\z/ => :label, /\A[[:upper:]].*[^?!=]\z|\A[[:upper:]]\z/ => :const, /\A[\w[:^ascii:]]/ => :ident
    }.freeze

    def initialize(text, first_line)
      @text = text
      @first_line = first_line
      @starts = text.each_line.with_object([0]) { |line, starts| starts << (starts.last + line.bytesize) }[..-2]
    end

    def size = @text.bytesize
    def [](span) = @text.byteslice(span.first...span.last)

    def position(offset)
      index = (@starts.bsearch_index { it > offset } || @starts.size) - 1
      [@first_line + index, offset - @starts[index]]
    end

    # Tells what kind of token a text is. A reserved word may be a plain name, as after a dot.
    def kind(text, keyword: true)
      return :kw if keyword && KEYWORDS.include?(text)

      PUNCTUATION[text] || KINDS.find { |pattern, _| pattern.match?(text) }&.last || :op
    end
  end
end
