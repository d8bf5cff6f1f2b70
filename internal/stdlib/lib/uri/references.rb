# frozen_string_literal: true

module URI
  # Resolving a relative reference (section 5 of RFC 3986), and the reverse.
  class Generic
    def merge(other)
      other = to_uri(other)
      return other if other.absolute?
      raise BadURIError, "both URI are relative" if relative?

      dup.tap { |result| result.follow(other) }
    end
    alias + merge

    def merge!(other)
      result = merge(other)
      return if result == self
      raise ArgumentError, "expected #{self.class} object" unless result.instance_of?(self.class)

      result.instance_variables.each { |name| instance_variable_set(name, result.instance_variable_get(name)) }
      self
    end

    def route_from(other)
      base = to_uri(other)
      raise BadURIError, "relative URI: #{relative? ? self : base}" if relative? || base.relative?
      return dup if scheme != base.scheme

      if [userinfo, host.to_s.downcase, port] != [base.userinfo, base.host.to_s.downcase, base.port]
        return userinfo || host ? reference([userinfo, host, (port unless port == base.default_port)], path, opaque, query) : dup
      end
      return reference([], +"", nil, (query unless query == base.query)) if path && path == base.path
      return reference([], +"", nil, nil) if opaque && opaque == base.opaque
      return dup unless path && base.path

      route = path_from(base.path)
      reference([], route == "./" && query ? +"" : route, nil, query)
    end
    alias - route_from

    def route_to(other) = to_uri(other).route_from(self)

    protected

    def follow(reference)
      authority = reference.authority
      if authority || !reference.path.empty? || reference.query
        set_authority(*authority) if authority
        set_path(authority ? reference.path : resolve_path(path, reference.path)) if path && reference.path
        self.query = reference.query
        self.fragment = nil
      end
      self.fragment = reference.fragment if reference.fragment
    end

    private

    def to_uri(other) = other.is_a?(Generic) ? other : parser.parse(Util.text_of(other))
    def reference((user, host, port), path, opaque, query) = Generic.new(nil, user, host, port, nil, path, opaque, query, fragment, parser)

    def resolve_path(base, relative)
      return base.empty? ? +"/" : base if relative.empty?

      directory = base.end_with?("/..") ? "#{base}/" : base[%r{\A.*/}m]
      segments = (relative.start_with?("/") ? relative : "#{directory}#{relative}").delete_prefix("/").split("/", -1)
      segments << "" if %w[. ..].include?(segments.last)
      "/#{segments.each_with_object([]) { |name, kept| name == ".." ? kept.pop : (kept << name unless name == ".") }.join("/")}"
    end

    def path_from(base)
      return path.dup if path.match?(%r{(?:\A|/)\.\.?(?:/|\z)})

      from, to = base.scan(%r{[^/]*/}), path.scan(%r{[^/]*/|[^/]+})
      shared = from.zip(to).take_while { |one, other| one == other }.size
      route = ("../" * (from.size - shared)) + to.drop(shared).join
      route.empty? || route.match?(%r{\A[^/]*:}) ? "./#{route}" : route
    end
  end
end
