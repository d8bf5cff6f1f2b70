# frozen_string_literal: true

module URI
  # Splits a URI into its nine parts, by the grammar in appendix A of RFC 3986. A query may hold any text.
  class RFC3986_Parser
    plain = ->(extra) { "(?:%\\h\\h|[A-Za-z0-9._~!$&'()*+,;=#{extra}-]++)" }
    piece = "\\h{1,4}"
    octet = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)"
    low32 = "(?:#{piece}:#{piece}|#{octet}(?:\\.#{octet}){3})"
    # "::" stands for at least one piece, so the more pieces precede it, the fewer may follow.
    after_gap = [*5.downto(0).map { |count| "(?:#{piece}:){#{count}}#{low32}" }, piece, ""]
    shortened = after_gap.each_with_index.map { |tail, most| "#{"(?:(?:#{piece}:){0,#{most - 1}}#{piece})?" if most > 0}::#{tail}" }
    ipv6 = ["(?:#{piece}:){6}#{low32}", *shortened].join("|")
    literal = "(?<IP-literal>\\[(?:(?<IPv6address>#{ipv6})|v\\h++\\.[\\w.~!$&'()*+,;=:-]++)\\])"
    authority = ->(name) { "(?<authority>(?:(?<userinfo>#{plain[":"]}*+)@)?#{name}(?::(?<port>\\d*+))?)" }
    path = "#{plain[":@/"]}*+"
    rooted = ->(guard) { "(?<path-abempty>(?:/#{path})?)|(?<path-absolute>/#{guard}#{path})" }
    ending = "(?<path-empty>))(?:\\?(?<query>[^#]*+))?(?:#(?<fragment>#{plain[":@/?"]}*+))?\\z"

    SCHEME = "[A-Za-z][A-Za-z0-9+.-]*+"
    HOST = /#{literal}|(?<reg-name>#{plain[""]}*+)/
    USERINFO = /#{plain[":"]}*+/
    SEG = plain[":@/"].freeze
    SEG_NC = plain["@"].freeze
    FRAGMENT = "#{plain[":@/?"]}*+".freeze
    RFC3986_URI = Regexp.new("\\A(?<scheme>#{SCHEME}):(?://#{authority["(?<host>#{HOST.source})"]}#{rooted["(?!/)"]}|" \
                             "(?<path-rootless>(?!/)#{SEG}++)|#{ending}").freeze
    RFC3986_relative_ref = Regexp.new("\\A(?://#{authority["(?<host>#{literal}|#{plain[""]}++|(?<!/))?"]}#{rooted[""]}|" \
                                      "(?<path-noscheme>#{SEG_NC}++(?:/#{path})?)|#{ending}").freeze
    RULES = {
      SCHEME:, USERINFO: USERINFO.source, HOST: HOST.source, ABS_PATH: "/#{path}", REL_PATH: "(?!/)#{SEG}++", QUERY: FRAGMENT,
      FRAGMENT:, OPAQUE: "(?:[^/].*)?", PORT: "[\\t\\n\\f\\r ]*+\\d*+[\\t\\n\\f\\r ]*"
    }.transform_values { |source| /\A(?:#{source})\z/.freeze }.freeze
    private_constant :RULES

    def regexp = RULES
    def parse(uri) = URI.for(*split(uri), self)
    def inspect = Kernel.instance_method(:to_s).bind_call(self)

    def join(first, *rest)
      rest.inject(first.is_a?(Generic) ? first : parse(Util.text_of(first)), :merge)
    end

    def split(uri)
      text = String.try_convert(uri) or raise InvalidURIError, "bad URI (is not URI?): #{uri.inspect}"
      raise InvalidURIError, "URI must be ascii only #{text.dump}" unless text.ascii_only?

      if (found = RFC3986_URI.match(text))
        scheme = found["scheme"]
        rootless = found["path-rootless"]
        return [scheme, nil, nil, nil, nil, nil, [rootless, *found["query"]].join("?"), nil, found["fragment"]] if rootless
      else
        found = RFC3986_relative_ref.match(text) or raise InvalidURIError, "bad URI (is not URI?): #{text.inspect}"
      end
      path = found["path-abempty"] || found["path-absolute"] || found["path-empty"] || found["path-noscheme"]
      [scheme, found["userinfo"], found["host"], found["port"], nil, path, nil, found["query"], found["fragment"]]
    end

    %i[extract make_regexp escape unescape].each do |name|
      define_method(name) do |*args, &block|
        warn "URI::RFC3986_PARSER.#{name} is obsolete. Use URI::RFC2396_PARSER.#{name} explicitly.", uplevel: 1 if $VERBOSE
        RFC2396_PARSER.public_send(name, *args, &block)
      end
    end
  end
end
