# frozen_string_literal: true

require "uri/generic"

module URI
  class WS < Generic
    DEFAULT_PORT = 80
    COMPONENT = %i[scheme userinfo host port path query].freeze

    def self.build(parts) = super(Util.make_components_hash(self, parts))

    def request_uri = @path && "#{"/" unless @path.start_with?("/")}#{@path}#{"?#{@query}" if @query}"
  end
  register_scheme "WS", WS
end
