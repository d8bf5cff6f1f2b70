# frozen_string_literal: true

module URI
  # The rules of RFC 2396 and RFC 2732, as the sources of regexps.
  module RFC2396_REGEXP
    module PATTERN
      ALPHA = "a-zA-Z"
      ALNUM = "#{ALPHA}\\d".freeze
      HEX = "a-fA-F\\d"
    end

    # Builds each rule from those before it. A rule that is given takes the place of the standard one.
    class Grammar
      attr_reader :rules

      def initialize(given)
        @given = given
        @rules = {}
        characters
        hosts
        paths
        references
      end

      private

      def rule(name, source) = @rules[name] = (@given[name] || source).dup.freeze
      def [](name) = @rules.fetch(name)
      def char(extra) = "(?:[#{self[:UNRESERVED]}#{extra}]|#{self[:ESCAPED]})"

      def characters
        rule :ESCAPED, "%[#{PATTERN::HEX}]{2}"
        rule :UNRESERVED, "\\-_.!~*'()#{PATTERN::ALNUM}"
        rule :RESERVED, ";/?:@&=+$,\\[\\]"
        rule :URIC, char(self[:RESERVED])
        rule :URIC_NO_SLASH, char(";?:@&=+$,")
        rule :QUERY, "#{self[:URIC]}*"
        rule :FRAGMENT, "#{self[:URIC]}*"
        rule :SCHEME, "[#{PATTERN::ALPHA}][\\-+.#{PATTERN::ALNUM}]*"
      end

      def hosts
        label_end = "(?:[-#{PATTERN::ALNUM}]*[#{PATTERN::ALNUM}])?"
        rule :DOMLABEL, "(?:[#{PATTERN::ALNUM}]#{label_end})"
        rule :TOPLABEL, "(?:[#{PATTERN::ALPHA}]#{label_end})"
        rule :HOSTNAME, "(?:[a-zA-Z0-9\\-.]|%\\h\\h)+"
        rule :IPV4ADDR, Array.new(4, "\\d{1,3}").join("\\.")
        piece = "[#{PATTERN::HEX}]{1,4}"
        run = "(?:#{piece}:)*(?:#{piece}|#{self[:IPV4ADDR]})"
        rule :IPV6ADDR, "(?:#{run}|(?:(?:#{piece}:)*#{piece})?::(?:#{run})?)"
        rule :IPV6REF, "\\[#{self[:IPV6ADDR]}\\]"
        rule :HOST, "(?:#{self[:HOSTNAME]}|#{self[:IPV4ADDR]}|#{self[:IPV6REF]})"
        rule :PORT, "\\d*"
        rule :HOSTPORT, "#{self[:HOST]}(?::#{self[:PORT]})?"
        rule :USERINFO, "#{char(";:&=+$,")}*"
        rule :REG_NAME, "#{char("$,;:@&=+")}+"
      end

      def paths
        segment = "#{char(";:@&=+$,")}*"
        rule :PATH_SEGMENTS, "#{segment}(?:/#{segment})*"
        rule :REL_SEGMENT, "#{char(";@&=+$,")}+"
        rule :ABS_PATH, "/#{self[:PATH_SEGMENTS]}"
        rule :REL_PATH, "#{self[:REL_SEGMENT]}(?:#{self[:ABS_PATH]})?"
        rule :NET_PATH, "//(?:(?:#{self[:USERINFO]}@)?#{self[:HOSTPORT]}|#{self[:REG_NAME]})(?:#{self[:ABS_PATH]})?"
        rule :OPAQUE_PART, "#{self[:URIC_NO_SLASH]}#{self[:URIC]}*"
      end

      # The X_ forms capture. Programs rely on the order of their groups.
      def references
        query = "(?:\\?#{self[:QUERY]})?"
        rule :HIER_PART, "(?:#{self[:NET_PATH]}|#{self[:ABS_PATH]})#{query}"
        rule :ABS_URI, "#{self[:SCHEME]}:(?:#{self[:HIER_PART]}|#{self[:OPAQUE_PART]})"
        rule :REL_URI, "(?:#{self[:NET_PATH]}|#{self[:ABS_PATH]}|#{self[:REL_PATH]})#{query}"
        rule :URI_REF, "(?:#{self[:ABS_URI]}|#{self[:REL_URI]})?(?:\\##{self[:FRAGMENT]})?"
        user, host, registry, path = %i[USERINFO HOST REG_NAME ABS_PATH].map { |name| "(#{self[name]})" }
        query = "(?:\\?(#{self[:QUERY]}))?"
        fragment = "(?:\\#(#{self[:FRAGMENT]}))?"
        hierarchy = "(?://(?:(?:(?:#{user}@)?#{host}(?::(\\d*))?)?|#{registry})|(?!//))#{path}?#{query}"
        rule :X_ABS_URI, "(#{self[:SCHEME]}):(?:(#{self[:OPAQUE_PART]})|#{hierarchy})#{fragment}"
        rule :X_REL_URI, "(?://(?:(?:#{user}@)?#{host}?(?::(\\d*))?|#{registry})|(#{self[:REL_SEGMENT]}))?#{path}?#{query}#{fragment}"
      end
    end
    private_constant :Grammar

    strict_name = "(?:#{Grammar.new({}).rules.values_at(:DOMLABEL, :TOPLABEL).join("\\.)*")}\\.?"
    Grammar.new({ HOSTNAME: strict_name }).rules.each { |name, source| PATTERN.const_set(name, source) }
  end

  # The parser of the older grammar. It also escapes text, and finds URIs in it.
  class RFC2396_Parser
    include RFC2396_REGEXP

    # The rules are built on first use, which many programs never reach.
    def initialize(rules = {})
      @given = rules.dup
      @built = {}
    end

    def pattern = @pattern || built[:pattern] ||= Grammar.new(@given || {}).rules.freeze
    def regexp = @regexp || built[:regexp] ||= compile(pattern)
    def parse(uri) = URI.for(*split(uri), self)
    def inspect = Kernel.instance_method(:to_s).bind_call(self)

    def join(first, *rest)
      rest.inject(first.is_a?(Generic) ? first : parse(Util.text_of(first)), :merge)
    end

    def split(uri)
      if uri == ""
        [nil, nil, nil, nil, nil, +"", nil, nil, nil]
      elsif (found = regexp[:ABS_URI].match(uri))
        scheme, opaque, *authority, path, query, fragment = found.captures
        raise InvalidURIError, "bad URI (absolute but no path): #{uri}" unless opaque || path || authority[1] || authority[3]

        [scheme, *authority, path || (+"" unless opaque), opaque, query, fragment]
      elsif (found = regexp[:REL_URI].match(uri))
        *authority, segment, path, query, fragment = found.captures
        [nil, *authority, "#{segment}#{path}", nil, query, fragment]
      else
        raise InvalidURIError, "bad URI (is not URI?): #{uri}"
      end
    end

    def extract(text, schemes = nil)
      found = []
      text.scan(make_regexp(schemes)) { block_given? ? yield(Regexp.last_match(0)) : found << Regexp.last_match(0) }
      found unless block_given?
    end

    def make_regexp(schemes = nil)
      schemes ? /(?=(?i:#{Regexp.union(*schemes).source}):)#{pattern[:X_ABS_URI]}/x : regexp[:ABS_URI_REF]
    end

    def escape(text, unsafe = built[:unsafe] ||= unsafe_in(pattern))
      unsafe = /[#{Regexp.escape(unsafe)}]/ unless unsafe.is_a?(Regexp)
      text.gsub(unsafe) { |found| found.bytes.map { |byte| format("%%%02X", byte) }.join }.force_encoding(Encoding::US_ASCII)
    end

    def unescape(text, escaped = built[:escaped] ||= Regexp.new(pattern[:ESCAPED]))
      encoding = text.encoding == Encoding::US_ASCII ? Encoding::UTF_8 : text.encoding
      text.gsub(escaped) { |code| [code[1, 2]].pack("H2").force_encoding(encoding) }
    end

    private

    def built = @built ||= {}
    def unsafe_in(rules) = /[^#{rules[:UNRESERVED]}#{rules[:RESERVED]}]/

    def compile(rules)
      parts = { SCHEME: :SCHEME, USERINFO: :USERINFO, HOST: :HOST, PORT: :PORT, OPAQUE: :OPAQUE_PART, REGISTRY: :REG_NAME,
                ABS_PATH: :ABS_PATH, REL_PATH: :REL_PATH, QUERY: :QUERY, FRAGMENT: :FRAGMENT }
      {
        ABS_URI: /\A\s*+#{rules[:X_ABS_URI]}\s*\z/x, REL_URI: /\A\s*+#{rules[:X_REL_URI]}\s*\z/x, URI_REF: /#{rules[:URI_REF]}/,
        ABS_URI_REF: /#{rules[:X_ABS_URI]}/x, REL_URI_REF: /#{rules[:X_REL_URI]}/x, ESCAPED: /#{rules[:ESCAPED]}/,
        UNSAFE: unsafe_in(rules), **parts.transform_values { |name| /\A#{rules[name]}\z/ }
      }.each_value(&:freeze).freeze
    end
  end
end
