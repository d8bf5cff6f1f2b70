# frozen_string_literal: true

module URI
  # Splits a URI into its nine parts, and escapes text for one.
  class RFC3986_Parser
    char = "%\\h\\h|[\\w!$&'()*+,.;=~-]"
    PARTS = {
      scheme: /\A[A-Za-z][A-Za-z0-9+.-]*\z/, userinfo: /\A(?:#{char}|:)*\z/, host: /\A(?:\[(?:[\h:.]+|v\h+\.[^\]]+)\]|(?:#{char})*)\z/,
      path: %r{\A(?:#{char}|[:@/])*\z}, fragment: %r{\A(?:#{char}|[:@/?])*\z}
    }.freeze
    OUTLINE = %r{\A(?:([^:/?#]*):)?(?://(?:([^/?#]*)@)?(\[[^\]]*\]|[^:/?#]*)(?::(\d*))?(?=[/?#]|\z)|(?!//))
                 ([^?#]*)(?:\?([^#]*))?(?:\#(.*))?\z}mx
    UNSAFE = %r{[^\w!~*'();/?:@&=+$,\[\].-]}

    def split(uri)
      text = String.try_convert(uri) or raise InvalidURIError, "bad URI (is not URI?): #{uri.inspect}"
      raise InvalidURIError, "URI must be ascii only #{text.dump}" unless text.ascii_only?

      scheme, userinfo, host, port, path, query, fragment = OUTLINE.match(text)&.captures
      unless path && [scheme, userinfo, host, path, fragment].zip(PARTS.values).all? { |part, rule| part.nil? || rule.match?(part) }
        raise InvalidURIError, "bad URI (is not URI?): #{text.inspect}"
      end
      return [scheme, nil, nil, nil, nil, nil, [path, *query].join("?"), nil, fragment] if scheme && !host && path.match?(%r{\A[^/]})

      [scheme, userinfo, host, port, nil, path, nil, query, fragment]
    end

    def parse(uri) = URI.for(*split(uri), self)
    def join(first, *rest) = rest.inject(Kernel.URI(first), :merge)
    def regexp = { SCHEME: PARTS[:scheme], USERINFO: PARTS[:userinfo], HOST: PARTS[:host], FRAGMENT: PARTS[:fragment], UNSAFE: UNSAFE }
    def inspect = "#<#{self.class}>"

    def escape(text, unsafe = UNSAFE)
      unsafe = /[#{Regexp.escape(unsafe)}]/ if unsafe.is_a?(String)
      text.gsub(unsafe) { |found| found.bytes.map { |byte| format("%%%02X", byte) }.join }.force_encoding(Encoding::US_ASCII)
    end

    def unescape(text, escaped = /%\h\h/)
      encoding = text.encoding == Encoding::US_ASCII ? Encoding::UTF_8 : text.encoding
      text.b.gsub(escaped) { |code| code[1, 2].hex.chr }.force_encoding(encoding)
    end

    def make_regexp(schemes = nil)
      scheme = schemes ? "(?i:#{Regexp.union(schemes).source})" : "[A-Za-z][A-Za-z0-9+.-]*"
      char = "(?:%\\h\\h|[\\w!~*'();/?:@&=+$,\\[\\].-])"
      /(#{scheme}):#{char}*(?:\#(#{char}*))?/
    end

    def extract(text, schemes = nil, &block)
      found = text.gsub(make_regexp(schemes)).to_a
      block ? found.each(&block) && nil : found
    end
  end

  # The older parser's name. It follows the same grammar here.
  class RFC2396_Parser < RFC3986_Parser
    def initialize(_patterns = {}) = super()
  end
end
