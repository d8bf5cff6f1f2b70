# frozen_string_literal: true

# The schemes that have a class of their own.
module URI
  class HTTP < Generic
    DEFAULT_PORT = 80
    COMPONENT = %i[scheme userinfo host port path query fragment].freeze

    def request_uri = path && "#{"/" unless path.start_with?("/")}#{path}#{"?#{query}" if query}"
    def authority = port == default_port ? host : "#{host}:#{port}"
    def origin = "#{scheme}://#{authority}"
  end

  class HTTPS < HTTP
    DEFAULT_PORT = 443
  end

  class WS < Generic
    DEFAULT_PORT = 80
    COMPONENT = %i[scheme userinfo host port path query].freeze

    def request_uri = path && "#{"/" unless path.start_with?("/")}#{path}#{"?#{query}" if query}"
  end

  class WSS < WS
    DEFAULT_PORT = 443
  end

  class File < Generic
    COMPONENT = %i[scheme host path].freeze

    protected

    def set_host(name) = super(name.nil? || name == "localhost" ? +"" : name)
  end

  # Its path is relative to the login directory, so a second slash is written %2F.
  class FTP < Generic
    DEFAULT_PORT = 21
    COMPONENT = %i[scheme userinfo host port path typecode].freeze
    attr_accessor :typecode

    def initialize(*)
      super
      raise InvalidURIError unless @path

      @path, @typecode = @path.sub(%r{\A//}, "/").split(";type=", 2)
      @path ||= +""
    end

    def path = @path&.delete_prefix("/")&.sub(/\A%2F/, "/")

    protected

    def set_path(text) = super(@path && text ? "/#{text.sub(%r{\A/}, "%2F")}" : text)

    private

    def path_text = "/#{@path.delete_prefix("/")}#{";type=#{typecode}" if typecode}"
  end

  class LDAP < Generic
    DEFAULT_PORT = 389
    COMPONENT = %i[scheme host port dn attributes scope filter extensions].freeze

    def dn = path.delete_prefix("/")
    def hierarchical? = false
    COMPONENT.last(4).each_with_index do |name, i|
      define_method(name) { query.to_s.split("?")[i]&.then { |part| part unless part.empty? } }
    end
  end

  class LDAPS < LDAP
    DEFAULT_PORT = 636
  end

  class MailTo < Generic
    COMPONENT = %i[scheme to headers].freeze
    label = "[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?"
    EMAIL_REGEXP = %r{\A[a-zA-Z0-9.!\#$%&'*+/=?^_`{|}~-]+@#{label}(?:\.#{label})*\z}

    def self.build(parts)
      to, headers = parts.is_a?(Hash) ? parts.values_at(:to, :headers) : parts
      headers = headers.map { |header| [*header].join("=") }.join("&") if headers.respond_to?(:map)
      if headers && !headers.match?(/\A(?:[^?=&]*=[^?=&]*(?:&|\z))*\z/)
        raise InvalidComponentError, "bad component(expected opaque component): #{headers}"
      end

      super(opaque: "#{[*to].join(",")}#{"?#{headers}" unless headers.to_s.empty?}")
    end

    def initialize(*)
      super
      @opaque, @path, @query = "?#{query}", nil, nil if query && !opaque
      raise InvalidComponentError, "missing opaque part for mailto URL" unless opaque
      return if to.split(/[,;]/).all?(/\A[^@]+@[^@]+\z/)

      raise InvalidComponentError, "unrecognised opaque part for mailtoURL: #{opaque}"
    end

    def to = opaque[/\A[^?]*/]
    def headers = opaque.partition("?").last.split("&").map { |header| header.split("=", 2) }
  end

  [HTTP, HTTPS, WS, WSS, File, FTP, LDAP, LDAPS, MailTo].each { |type| register_scheme(type.name[/\w+\z/], type) }
end
