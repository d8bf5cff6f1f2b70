# frozen_string_literal: true

module URI
  # A URI of any scheme, or a relative reference.
  class Generic
    include URI
    DEFAULT_PORT = nil
    COMPONENT = %i[scheme userinfo host port registry path opaque query fragment].freeze
    attr_reader :scheme, :user, :password, :host, :port, :path, :opaque, :query, :fragment

    class << self
      def default_port = self::DEFAULT_PORT
      def component = self::COMPONENT

      def build(parts)
        names = self == Generic ? component : component.drop(1)
        parts = names.zip(parts).to_h if parts.is_a?(Array) && parts.size == names.size
        raise ArgumentError, "expected Array of or Hash of components of #{self} (#{names.join(", ")})" unless parts.is_a?(Hash)

        parts = parts.merge(scheme: name[/\w+\z/].downcase) unless self == Generic
        new(*parts.values_at(*Generic::COMPONENT), nil, true)
      end

      def build2(parts)
        build(parts)
      rescue InvalidComponentError
        escape = ->(part) { part.is_a?(String) ? RFC2396_PARSER.escape(part) : part }
        build(parts.is_a?(Hash) ? parts.transform_values(&escape) : parts.map(&escape))
      end
    end

    def initialize(scheme, userinfo, host, port, _registry, path, opaque, query, fragment, parser = nil, check = false)
      @parser = parser
      { scheme:, host:, port:, userinfo:, path:, opaque:, fragment: }.each do |name, value|
        __send__(check ? :"#{name}=" : :"set_#{name}", value)
      end
      self.query = query
      @path ||= +"" unless opaque
      @port ||= default_port
    end

    def parser = @parser || DEFAULT_PARSER
    def default_port = self.class.default_port
    def component = self.class.component
    def registry = nil
    def userinfo = user && [user, *password].join(":")
    def decoded_user = user && URI.decode_uri_component(user)
    def decoded_password = password && URI.decode_uri_component(password)
    def hostname = host&.sub(/\A\[(.*)\]\z/, '\1')
    def hierarchical? = !path.nil?
    def absolute? = !scheme.nil?
    alias absolute absolute?
    def relative? = scheme.nil?

    { scheme: :scheme, userinfo: :userinfo, user: :userinfo, password: :userinfo, host: :host, path: :path }.each do |name, rule|
      define_method(:"#{name}=") do |value|
        if value && opaque && name != :scheme
          raise InvalidURIError, "#{name == :path ? "path conflicts" : "cannot set #{name}"} with opaque"
        end

        raise InvalidURIError, "password component depends user component" if value && name == :password && !user

        text = value.is_a?(Array) ? value.compact.join(":") : value
        rootless = name == :path && scheme && scheme != "ftp" && text&.match?(%r{\A[^/]})
        if rootless || (text && !RFC3986_Parser::PARTS[rule].match?(text))
          raise InvalidComponentError, "bad component(expected #{name == :path ? "absolute path" : name} component): #{text}"
        end

        set_userinfo(nil) if name == :host
        set_password(nil) if name == :user
        __send__(:"set_#{name}", text)
      end
    end

    def hostname=(name)
      self.host = name&.match?(/\A[^\[].*:|\A:/) ? "[#{name}]" : name
    end

    def port=(number)
      raise InvalidURIError, "cannot set port with registry or opaque" if number && opaque
      raise InvalidComponentError, "bad component(expected port component): #{number.inspect}" unless number.to_s.match?(/\A\d*\z/)

      set_userinfo(nil)
      set_port(number)
    end

    def opaque=(text)
      raise InvalidURIError, "cannot set opaque with host, port, userinfo or path" if text && (host || port || user || path)

      @opaque = text
    end

    def query=(text)
      raise InvalidURIError, "query conflicts with opaque" if text && opaque
      raise InvalidURIError, "invalid percent escape: #{text[/%\H\H/]}" if text&.to_str&.b&.match?(/%\H\H/n)

      @query = text && tidy(text, /[^!$-&(-;=?-~]/n)
    end

    def fragment=(text)
      @fragment = text && tidy(text, /[^!-~]/n)
    end

    def merge(other)
      other = Kernel.URI(other)
      return other if other.absolute?
      raise BadURIError, "both URI are relative" if relative?

      dup.tap { |result| result.follow(other) }
    end
    alias + merge

    def merge!(other)
      result = merge(other)
      return if result == self

      result.instance_variables.each { |name| instance_variable_set(name, result.instance_variable_get(name)) }
      self
    end

    def route_from(other)
      base = Kernel.URI(other)
      raise BadURIError, "relative URI: #{relative? ? self : base}" if relative? || base.relative?
      return dup if scheme != base.scheme || !hierarchical?
      if [userinfo, host&.downcase, port] != [base.userinfo, base.host&.downcase, base.port]
        return URI.parse(to_s.delete_prefix("#{scheme}:"))
      end

      same = path == base.path
      Generic.new(nil, nil, nil, nil, nil, same ? +"" : path_from(base.path), nil, (query unless same && query == base.query), fragment)
    end
    alias - route_from

    def route_to(other) = Kernel.URI(other).route_from(self)
    def normalize = dup.tap(&:normalize!)

    def normalize!
      @path = +"/" if path == ""
      @host = host&.downcase
    end

    def to_s
      text = scheme ? +"#{scheme}:" : +""
      text << (opaque || "#{authority_text}#{path_text}#{"?#{query}" if query}")
      fragment ? text << "#" << fragment : text
    end
    alias to_str to_s

    def ==(other) = self.class == other.class && normalize.component_ary == other.normalize.component_ary
    def eql?(other) = self.class == other.class && component_ary.eql?(other.component_ary)
    def hash = component_ary.hash
    def inspect = "#<#{self.class} #{self}>"
    def coerce(other) = other.is_a?(String) ? [URI.parse(other), self] : super

    def select(*names)
      names.map do |name|
        raise ArgumentError, "expected of components of #{self.class} (#{component.join(", ")})" unless component.include?(name)

        __send__(name)
      end
    end

    def find_proxy(env = ENV)
      raise BadURIError, "relative URI: #{self}" if relative?

      name = "#{scheme}_proxy"
      proxy = env[name] || (env[name.upcase] unless name == "http_proxy" && env.key?("REQUEST_METHOD"))
      return if proxy.to_s.empty? || hostname.to_s.match?(/\A(?:localhost|127(?:\.\d+){3}|::1)\z/)

      URI.parse(proxy) if Generic.use_proxy?(hostname.to_s, nil, port, env["no_proxy"] || env["NO_PROXY"] || "")
    end

    def self.use_proxy?(hostname, _address, port, no_proxy)
      no_proxy.downcase.scan(/([^:,\s]+)(?::(\d+))?/).none? do |domain, only|
        (only.nil? || only.to_i == port) &&
          (domain.start_with?(".") ? hostname : ".#{hostname}").downcase.end_with?(domain.sub(/\A\.?/, "."))
      end
    end

    protected

    %i[user password host path opaque fragment].each do |name|
      define_method(:"set_#{name}") { |value| instance_variable_set(:"@#{name}", value) }
    end
    def set_scheme(name) = @scheme = name&.downcase
    def set_port(number) = @port = number.to_s.empty? ? nil : number.to_i
    def set_userinfo(text) = (@user, @password = text&.split(":", 2))
    def component_ary = component.map { |name| __send__(name) }

    def follow(reference)
      if reference.host
        @user, @password, @host, @port = reference.user, reference.password, reference.host, reference.port || default_port
        @path, @query = reference.path, reference.query
      elsif reference.path.empty?
        @query = reference.query || query
      else
        @path = without_dots(reference.path.start_with?("/") ? reference.path : (path.to_s[%r{\A.*/}] || "/") + reference.path) if path
        @query = reference.query
      end
      @fragment = reference.fragment || (fragment if reference.to_s.empty?)
    end

    private

    def tidy(text, unsafe)
      text.to_str.b.delete("\t\r\n").gsub(unsafe) { |byte| format("%%%02X", byte.ord) }.force_encoding(Encoding::US_ASCII)
    end
    def path_text = (host || port) && path&.match?(%r{\A[^/]}) ? "/#{path}" : path

    def authority_text
      "//#{"#{userinfo}@" if user}#{host}#{":#{port}" if port && port != default_port}" if host || %w[file postgres].include?(scheme)
    end

    def without_dots(path)
      segments = path.split("/", -1).drop(1)
      segments << "" if %w[. ..].include?(segments.last)
      "/#{segments.each_with_object([]) { |name, kept| name == ".." ? kept.pop : (kept << name unless name == ".") }.join("/")}"
    end

    def path_from(base)
      return path.dup if path.match?(%r{(?:\A|/)\.\.?(?:/|\z)})

      from, to = base.scan(%r{[^/]*/}), path.scan(%r{[^/]*/|[^/]+})
      shared = from.zip(to).take_while { |a, b| a == b }.size
      route = ("../" * (from.size - shared)) + to.drop(shared).join
      route.empty? || route.match?(%r{\A[^/]*:}) ? "./#{route}" : route
    end
  end
end
