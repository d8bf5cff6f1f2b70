# frozen_string_literal: true

require "uri/generic"

module URI
  # RFC 1738. The path is relative to the login directory, so a slash that starts it is written %2F.
  class FTP < Generic
    DEFAULT_PORT = 21
    COMPONENT = %i[scheme userinfo host port path typecode].freeze
    TYPECODE = %w[a i d].freeze
    TYPECODE_PREFIX = ";type="
    attr_reader :typecode

    def self.new2(user, password, host, port, path, typecode = nil, _check = true)
      raise ArgumentError, "bad typecode is specified: #{typecode}" unless typecode.nil? || TYPECODE.include?(typecode.to_s)

      build([user && [user, *password].join(":"), host, port, path, typecode])
    end

    def self.build(parts)
      parts = Util.make_components_hash(self, parts)
      typecode = parts[:typecode]&.delete_prefix(TYPECODE_PREFIX)
      super(parts.merge(path: "/#{parts[:path].sub(%r{\A/}, "%2F")}#{"#{TYPECODE_PREFIX}#{typecode}" if typecode}"))
    end

    def initialize(scheme, userinfo, host, port, registry, path, opaque, query, fragment, parser = nil, check = false)
      raise InvalidURIError unless path

      path, typecode = path.delete_prefix("/").split(TYPECODE_PREFIX, 2)
      super(scheme, userinfo, host, port, registry, path.to_s, opaque, query, fragment, parser, check)
      check_typecode(typecode) if check && typecode
      @typecode = typecode
    end

    def path = @path.delete_prefix("/").sub(/\A%2F/, "/")

    def typecode=(code)
      check_typecode(code)
      set_typecode(code)
    end

    protected

    def set_typecode(code) = @typecode = code
    def set_path(text) = super("/#{text.sub(%r{\A/}, "%2F")}")

    private

    def check_typecode(code)
      TYPECODE.include?(code) or raise InvalidComponentError, "bad typecode(expected #{TYPECODE.join(", ")}): #{code}"
    end

    def resolve_path(_base, relative) = relative.start_with?("/") ? super : super(@path, relative).delete_prefix("/")
    def path_text = "/#{@path.delete_prefix("/")}#{"#{TYPECODE_PREFIX}#{typecode}" if typecode}"
  end
  register_scheme "FTP", FTP
end
