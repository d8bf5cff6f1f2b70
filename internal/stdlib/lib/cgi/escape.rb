# frozen_string_literal: true

require "garv/escape"

class CGI
  # Escaping for URLs and HTML.
  module Escape
    @@accept_charset = Encoding::UTF_8
    TABLE_FOR_ESCAPE_HTML__ = { "'" => "&#39;", "&" => "&amp;", '"' => "&quot;", "<" => "&lt;", ">" => "&gt;" }.freeze

    def escape(text) = EscapeHTML.percent_encode(text, true)
    def escapeURIComponent(text) = EscapeHTML.percent_encode(text, false)
    def unescape(text, encoding = @@accept_charset) = percent_decode(text, encoding, true)
    def unescapeURIComponent(text, encoding = @@accept_charset) = percent_decode(text, encoding, false)

    def escapeHTML(text)
      wide = text.is_a?(String) && !text.encoding.ascii_compatible?
      wide ? EscapeHTML.call(text.encode(Encoding::UTF_8)).encode(text.encoding) : EscapeHTML.call(text)
    end

    def unescapeHTML(text)
      encoding = String.new(text).encoding
      return unescapeHTML(text.encode(Encoding::UTF_8)).encode(encoding) unless encoding.ascii_compatible?

      limit = { Encoding::UTF_8 => 0x10ffff, Encoding::ISO_8859_1 => 0xff }.fetch(encoding, 0x7f)
      text.b.gsub(/&(?:(amp|quot|lt|gt|apos)|#(\d+)|#[xX](\h+));/n) do |entity|
        name, decimal, hex = Regexp.last_match.captures
        next { "amp" => "&", "quot" => '"', "lt" => "<", "gt" => ">", "apos" => "'" }[name] if name

        code = decimal ? decimal.to_i : hex.hex
        code > limit ? entity : [code].pack(limit > 0xff ? "U" : "C").b
      end.force_encoding(encoding)
    end

    def escapeElement(text, *names) = each_tag(text, names, "<", ">") { |tag| escapeHTML(tag) }
    def unescapeElement(text, *names) = each_tag(text, names, "&lt;", "&gt;") { |tag| unescapeHTML(tag) }

    alias escape_uri_component escapeURIComponent
    alias unescape_uri_component unescapeURIComponent
    alias escape_html escapeHTML
    alias h escapeHTML
    alias unescape_html unescapeHTML
    alias escape_element escapeElement
    alias unescape_element unescapeElement

    private

    def percent_decode(original, encoding, form)
      text = EscapeHTML.percent_decode(original, form).force_encoding(encoding)
      text.valid_encoding? ? text : text.force_encoding(String.new(original).encoding)
    end

    def each_tag(text, names, opening, closing, &)
      names.flatten.empty? ? text : text.gsub(%r{#{opening}/?(?:#{names.join("|")})\b(?:(?!#{opening}|#{closing}).)*+(?:#{closing})?}im, &)
    end
  end

  include Escape
  extend Escape
end
