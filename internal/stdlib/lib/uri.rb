# frozen_string_literal: true

require "uri/parser"
require "uri/generic"

# Uniform resource identifiers, by RFC 3986.
module URI
  VERSION = "1.1.1"

  class Error < StandardError; end
  class InvalidURIError < Error; end
  class InvalidComponentError < Error; end
  class BadURIError < Error; end

  RFC3986_PARSER = DEFAULT_PARSER = PARSER = RFC3986_Parser.new
  RFC2396_PARSER = RFC2396_Parser.new
  Parser = RFC3986_Parser
  UNSAFE = RFC2396_Parser::UNSAFE
  @schemes = {}

  class << self
    def register_scheme(name, type) = @schemes[name.to_s.upcase] = type
    def scheme_list = @schemes.dup
    def for(scheme, *parts, default: Generic) = @schemes.fetch(scheme.to_s.upcase, default).new(scheme, *parts)
    def split(text) = PARSER.split(text)
    def parse(text) = PARSER.parse(text)
    def join(*parts) = PARSER.join(*parts)
    def extract(...) = RFC2396_PARSER.extract(...)
    def regexp(schemes = nil) = RFC2396_PARSER.make_regexp(schemes)
    def encode_www_form_component(value, encoding = nil) = encode(value, encoding, /[^\w*. -]/n).tr(" ", "+")
    def encode_uri_component(value, encoding = nil) = encode(value, encoding, /[^\w*.-]/n)
    def decode_www_form_component(text, encoding = Encoding::UTF_8) = decode(checked(text).tr("+", " ")).force_encoding(encoding)
    def decode_uri_component(text, encoding = Encoding::UTF_8) = decode(checked(text)).force_encoding(encoding)

    def encode_www_form(pairs, encoding = nil)
      pairs.map do |key, value|
        name = encode_www_form_component(key, encoding)
        next name if value.nil?

        (Array.try_convert(value) || [value]).map do |item|
          "#{name}=#{encode_www_form_component(item, encoding)}" unless item.nil?
        end.join("&")
      end.join("&")
    end

    def decode_www_form(text, encoding = Encoding::UTF_8, separator: "&", **)
      raise ArgumentError, "the input of URI.decode_www_form must be ASCII only string" unless text.ascii_only?

      text.each_line(separator, chomp: true).map do |pair|
        pair.partition("=").values_at(0, 2).map { |part| decode(part.b.tr("+", " ")).force_encoding(encoding).scrub }
      end
    end

    private

    def encode(value, encoding, unsafe)
      text = value.to_s
      text = text.encode(encoding, invalid: :replace, fallback: ->(c) { "&##{c.ord};" }) if encoding && text.encoding != Encoding::BINARY
      text.b.gsub(unsafe) { |byte| format("%%%02X", byte.ord) }.force_encoding(Encoding::US_ASCII)
    end

    def checked(text) = text.b.match?(/%(?!\h\h)/n) ? raise(ArgumentError, "invalid %-encoding (#{text})") : text.b
    def decode(bytes) = bytes.gsub(/%\h\h/n) { |code| code[1, 2].hex.chr }
  end
end

require "uri/schemes"

module Kernel
  def URI(uri)
    return uri if uri.is_a?(URI::Generic)

    URI.parse(String.try_convert(uri) || raise(ArgumentError, "bad argument (expected URI object or URI string)"))
  end
  module_function :URI
end
