# frozen_string_literal: true

require "uri/generic"

module URI
  # RFC 6068: mailto:addresses?name=value&name=value
  class MailTo < Generic
    include RFC2396_REGEXP
    DEFAULT_PORT = nil
    COMPONENT = %i[scheme to headers].freeze
    label = "[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?"
    EMAIL_REGEXP = %r{\A[a-zA-Z0-9.!\#$%&'*+/=?^_`{|}~-]+@#{label}(?:\.#{label})*\z}
    word = "(?:%\\h\\h|[\\w!$'()*+,.:;@~-])*+"
    HEADER_REGEXP = /\A#{word}=#{word}(?:&#{word}=#{word})*\z/

    def self.build(parts)
      parts = Util.make_components_hash(self, parts)
      headers = parts[:headers]
      headers = headers.map { |header| [*header].join("=") }.join("&") if headers.respond_to?(:map)
      super(parts.merge(opaque: "#{[*parts[:to]].join(",")}#{"?#{headers}" unless headers.to_s.empty?}"))
    end

    def initialize(*parts)
      super
      @opaque = "?#{@query}" if @query && !@opaque
      raise InvalidComponentError, "missing opaque part for mailto URL" unless @opaque

      addresses, _, fields = @opaque.partition("?")
      unless addresses.match?(/\A(?:[^@,;]+@[^@,;]+(?:\z|[,;]))*\z/)
        raise InvalidComponentError, "unrecognised opaque part for mailtoURL: #{@opaque}"
      end

      check_to(addresses) && check_headers(fields) if parts[10]
      set_to(addresses)
      set_headers(fields)
    end

    # Dumps of garv 0adea4a have only the opaque part.
    def to = defined?(@to) ? @to : @opaque.partition("?").first
    def headers = @headers || pairs(@opaque.partition("?").last)

    def to=(text)
      check_to(text)
      set_to(text)
    end

    def headers=(text)
      check_headers(text)
      set_headers(text)
    end

    def to_s
      fields = headers.map { |pair| pair.join("=") }.join("&")
      "#{scheme}:#{to}#{"?#{fields}" unless fields.empty?}#{"##{fragment}" if fragment}"
    end

    def to_mailtext
      fields = headers.map { |name, value| [name, URI.decode_www_form_component(value)] }
      recipients = [URI.decode_www_form_component(to), *fields.filter_map { |name, value| value if name == "to" }]
      head = fields.reject { |name, _| %w[to body].include?(name) }
                   .map { |name, value| "#{URI.decode_www_form_component(name).capitalize}: #{value}\n" }
      "To: #{recipients.join(", ")}\n#{head.join}\n#{fields.to_h["body"]}\n"
    end
    alias to_rfc822text to_mailtext

    protected

    def set_to(text) = @to = text
    def set_headers(text) = @headers = pairs(text)

    private

    def pairs(text) = text.to_s.split("&").map { |field| field.split("=", 2) }

    def check_to(text)
      text.to_s.split(/[,;]/).each do |address|
        valid = DEFAULT_PARSER.regexp[:REL_PATH].match?(address) && EMAIL_REGEXP.match?(URI.decode_uri_component(address))
        raise InvalidComponentError, "an address in 'to' is invalid as URI #{address.dump}" unless valid
      end
    end

    def check_headers(text)
      text.nil? || text.empty? || HEADER_REGEXP.match?(text) or
        raise InvalidComponentError, "bad component(expected opaque component): #{text}"
    end
  end
  register_scheme "MAILTO", MailTo
end
