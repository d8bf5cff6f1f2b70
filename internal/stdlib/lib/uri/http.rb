# frozen_string_literal: true

require "uri/generic"

module URI
  class HTTP < Generic
    DEFAULT_PORT = 80
    COMPONENT = %i[scheme userinfo host port path query fragment].freeze

    def self.build(parts) = super(Util.make_components_hash(self, parts))

    def request_uri = @path && "#{"/" unless @path.start_with?("/")}#{@path}#{"?#{@query}" if @query}"
    def authority = port == default_port ? host : "#{host}:#{port}"
    def origin = "#{scheme}://#{authority}"

    def check_host(name)
      raise InvalidComponentError, "bad component(expected host component): #{name}" if name == ""

      super
    end
  end
  register_scheme "HTTP", HTTP
end
