# frozen_string_literal: true

require "uri/version"
require "uri/rfc2396_parser"
require "uri/rfc3986_parser"

# Uniform resource identifiers.
module URI
  class Error < StandardError; end
  class InvalidURIError < Error; end
  class InvalidComponentError < Error; end
  class BadURIError < Error; end

  RFC2396_PARSER = RFC2396_Parser.new
  DEFAULT_PARSER = RFC3986_PARSER = RFC3986_Parser.new.freeze

  # Helpers for the classes of schemes.
  module Util
    def make_components_hash(type, parts)
      names = type.component.drop(1)
      parts = names.zip(parts).to_h if parts.is_a?(Array) && parts.size == names.size
      raise ArgumentError, "expected Array of or Hash of components of #{type} (#{names.join(", ")})" unless parts.is_a?(Hash)

      parts.transform_values(&:clone).merge(scheme: type.to_s.split("::").last.downcase)
    end
    module_function :make_components_hash

    def self.text_of(uri) = String.try_convert(uri) || raise(ArgumentError, "bad argument (expected URI object or URI string)")
  end

  # The class of each scheme, as a constant: those can be read from any Ractor.
  module Schemes
    def self.escape(scheme) = scheme.to_s.upcase.gsub(/[^A-Z0-9]/) { |char| format("_%02X", char.ord) }
    def self.list = constants.to_h { |name| [name.name.gsub(/_\h\h/) { |code| code[1, 2].hex.chr }, const_get(name)] }

    def self.find(scheme)
      name = escape(scheme)
      const_get(name) if name.match?(/\A[A-Z]/) && const_defined?(name, false)
    end
  end
  private_constant :Schemes

  class << self
    def register_scheme(name, type) = Schemes.const_set(Schemes.escape(name), type)
    def scheme_list = Schemes.list
    def for(scheme, *parts, default: Generic) = (Schemes.find(scheme) || default).new(scheme, *parts)
    def split(text) = PARSER.split(text)
    def parse(text) = PARSER.parse(text)
    def join(*parts) = DEFAULT_PARSER.join(*parts)

    def extract(text, schemes = nil, &)
      warn "URI.extract is obsolete", uplevel: 1 if $VERBOSE
      PARSER.extract(text, schemes, &)
    end

    def regexp(schemes = nil)
      warn "URI.regexp is obsolete", uplevel: 1 if $VERBOSE
      PARSER.make_regexp(schemes)
    end

    # Chooses what URI.parse uses, and makes its regexps constants of URI.
    def parser=(parser = RFC3986_PARSER)
      older = parser.is_a?(RFC2396_Parser)
      { Parser: parser.class, PARSER: parser, REGEXP: (RFC2396_REGEXP if older), PATTERN: (RFC2396_REGEXP::PATTERN if older),
        **parser.regexp }.each do |name, value|
        remove_const(name) if const_defined?(name, false)
        const_set(name, value) if value
      end
    end

    # The names of the older parser still work.
    def const_missing(name)
      if name == :REGEXP
        value, better = RFC2396_REGEXP, "RFC2396_REGEXP"
      elsif RFC2396_Parser.const_defined?(name) && !Object.const_defined?(name)
        value, better = RFC2396_Parser.const_get(name), "RFC2396_Parser::#{name}"
      else
        value, better = RFC2396_PARSER.regexp[name] || super, "RFC2396_PARSER.regexp[#{name.inspect}]"
      end
      warn "URI::#{name} is obsolete. Use URI::#{better} explicitly.", uplevel: 1 if $VERBOSE
      value
    end
  end
  self.parser = RFC3986_PARSER
end

require "uri/forms"

module Kernel
  def URI(uri) = uri.is_a?(URI::Generic) ? uri : URI.parse(URI::Util.text_of(uri))
  module_function :URI
end
