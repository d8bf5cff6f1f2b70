# frozen_string_literal: true

require "uri/generic"

module URI
  # RFC 4516: ldap://host/dn?attributes?scope?filter?extensions
  class LDAP < Generic
    DEFAULT_PORT = 389
    COMPONENT = %i[scheme host port dn attributes scope filter extensions].freeze
    SCOPE = [SCOPE_ONE = "one", SCOPE_SUB = "sub", SCOPE_BASE = "base"].freeze
    FIELDS = COMPONENT.last(4).freeze
    private_constant :FIELDS

    def self.build(parts)
      parts = Util.make_components_hash(self, parts)
      super(parts.merge(path: parts[:dn] || parts[:path], query: parts.values_at(*FIELDS).join("?").sub(/\?+\z/, "")))
    end

    # The path and query are what counts. The variables that repeat them are those that CRuby reads from a dump.
    def initialize(*)
      super
      raise InvalidURIError, "bad LDAP URL" if @fragment || !@path

      mirror
    end

    def hierarchical? = false
    def dn = @path[1..]

    COMPONENT.last(5).each { |name| define_method(:"#{name}=") { |text| __send__(:"set_#{name}", text) } }
    FIELDS.each_with_index { |name, i| define_method(name) { @query.to_s.split("?")[i]&.then { |part| part unless part.empty? } } }

    protected

    def set_dn(text)
      @path = "/#{text}"
      mirror
    end

    FIELDS.each do |name|
      define_method(:"set_#{name}") do |text|
        @query = FIELDS.map { |field| field == name ? text : __send__(field) }.join("?").sub(/\?+\z/, "")
        mirror
      end
    end

    private

    def mirror = COMPONENT.last(5).each { |name| instance_variable_set(:"@#{name}", __send__(name)) }
  end
  register_scheme "LDAP", LDAP
end
