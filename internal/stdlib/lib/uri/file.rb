# frozen_string_literal: true

require "uri/generic"

module URI
  # RFC 8089: a host and a path, with no credentials or port.
  class File < Generic
    DEFAULT_PORT = nil
    COMPONENT = %i[scheme host path].freeze

    def self.build(parts) = super(Util.make_components_hash(self, parts))

    def set_host(name) = super(name.nil? || name == "localhost" ? +"" : name)

    %i[port userinfo user password].each { |name| define_method(:"set_#{name}") { |_value| nil } }
    %i[userinfo user password].each do |name|
      define_method(:"check_#{name}") { |*| raise InvalidURIError, "cannot set #{name} for file URI" }
    end
  end
  register_scheme "FILE", File
end
