# frozen_string_literal: true

require "uri/common"

autoload :IPSocket, "socket"
autoload :IPAddr, "ipaddr"

module URI
  # A URI of any scheme, or a relative reference. Each writer calls check_NAME and then set_NAME, which schemes override.
  class Generic
    include URI
    DEFAULT_PORT = nil
    COMPONENT = %i[scheme userinfo host port registry path opaque query fragment].freeze
    USE_REGISTRY = false
    attr_reader :scheme, :user, :password, :host, :port, :path, :opaque, :query, :fragment

    class << self
      def default_port = self::DEFAULT_PORT
      def component = self::COMPONENT
      def use_registry = self::USE_REGISTRY

      def build(parts)
        parts = parts.values_at(*Generic::COMPONENT) if parts.is_a?(Hash)
        return new(*parts.map(&:clone), nil, true) if parts.is_a?(Array) && parts.size == Generic::COMPONENT.size

        raise ArgumentError, "expected Array of or Hash of components of #{self} (#{Generic::COMPONENT.join(", ")})"
      end

      def build2(parts)
        build(parts)
      rescue InvalidComponentError
        escape = ->(part) { part.is_a?(String) ? RFC2396_PARSER.escape(part) : part }
        build(parts.is_a?(Hash) ? parts.transform_values(&escape) : parts.map(&escape))
      end
    end

    def initialize(scheme, userinfo, host, port, registry, path, opaque, query, fragment, parser = DEFAULT_PARSER, check = false)
      @scheme, @user, @password, @host, @port, @path, @query, @opaque, @fragment = nil # in the order of CRuby's dumps
      @parser = (parser unless parser.equal?(DEFAULT_PARSER))
      if check
        self.scheme = scheme
        self.hostname = host
        self.port = port
        self.userinfo = userinfo
        self.path = path
        self.query = query
        self.opaque = opaque
      else
        set_scheme(scheme)
        set_host(host)
        set_port(port)
        set_userinfo(userinfo)
        set_path(path)
        self.query = query
        set_opaque(opaque)
      end
      self.fragment = fragment
      raise InvalidURIError, "the scheme #{@scheme} does not accept registry part: #{registry} (or bad hostname?)" if registry

      set_path(+"") unless @path || @opaque
      set_port(default_port) if default_port && !@port
    end

    def parser = @parser || DEFAULT_PARSER
    def default_port = self.class.default_port
    def component = self.class.component
    def registry = nil
    def userinfo = @user && (@password ? "#{@user}:#{@password}" : @user)
    def authority = ([@user, @password, @host, @port] if @user || @password || @host || @port)
    def decoded_user = @user && URI.decode_uri_component(@user)
    def decoded_password = @password && URI.decode_uri_component(@password)
    def hostname = host&.match?(/\A\[.*\]\z/) ? host[1..-2] : host
    def hierarchical? = !@path.nil?
    def absolute? = !@scheme.nil?
    alias absolute absolute?
    def relative? = !absolute?

    %i[scheme user password path opaque registry].each do |name|
      check, set = :"check_#{name}", :"set_#{name}"
      define_method(:"#{name}=") do |value|
        __send__(check, value)
        __send__(set, value)
      end
    end

    def userinfo=(value)
      return if value.nil?

      check_userinfo(*value)
      set_userinfo(*value)
    end

    # Credentials are for one server, so they go when the host or port changes.
    def host=(name)
      check_host(name)
      set_host(name)
      set_userinfo(nil)
    end

    def port=(number)
      check_port(number)
      set_port(number)
      set_userinfo(nil)
    end

    def hostname=(name)
      self.host = name&.match?(/\A(?!\[.*\]\z).*:/) ? "[#{name}]" : name
    end

    def query=(text)
      raise InvalidURIError, "query conflicts with opaque" if text && @opaque

      bytes = text && bytes_of(text)
      raise InvalidURIError, "invalid percent escape: #{bytes[/%\H\H/]}" if bytes&.match?(/%\H\H/)

      @query = bytes && tidy(bytes, /[^!$-&(-;=?-_a-~]/)
    end

    def fragment=(text)
      @fragment = text && tidy(bytes_of(text), /[^!-~]/)
    end

    def normalize = dup.tap(&:normalize!)

    def normalize!
      set_path(+"/") if path == ""
      set_scheme(scheme) if scheme
      set_host(host.downcase) if host && host != host.downcase
    end

    def to_s
      text = @scheme ? "#{@scheme}:" : +""
      text << (@opaque || "#{authority_text}#{path_text}#{"?#{@query}" if @query}")
      @fragment ? text << "#" << @fragment : text
    end
    alias to_str to_s

    def ==(other) = self.class == other.class && normalize.component_ary == other.normalize.component_ary
    def eql?(other) = self.class == other.class && parser == other.parser && component_ary.eql?(other.component_ary)
    def hash = component_ary.hash
    def inspect = "#<#{self.class} #{self}>"
    def coerce(other) = other.is_a?(String) ? [parser.parse(other), self] : super

    def select(*names)
      names.map do |name|
        raise ArgumentError, "expected of components of #{self.class} (#{component.join(", ")})" unless component.include?(name)

        __send__(name)
      end
    end

    protected

    def set_scheme(name) = @scheme = name&.downcase
    def set_user(name) = set_userinfo(name) && name
    def set_password(text) = @password = text
    def set_host(name) = @host = name
    def set_port(number) = @port = number.nil? || number == "" ? nil : number.to_i
    def set_path(text) = @path = text
    def set_opaque(text) = @opaque = text
    def set_registry(_text) = raise(InvalidURIError, "cannot set registry")
    def component_ary = component.map { |name| __send__(name) }

    def set_userinfo(user, password = nil)
      user, password = user&.split(":", 2) unless password
      [@user = user, @password = password]
    end

    def set_authority(user, password, host, port = nil)
      @user, @password, @host, @port = user, password, host, port || default_port
    end

    private

    def check_scheme(name) = expect(name, :SCHEME, "scheme")
    def check_registry(_text) = raise(InvalidURIError, "cannot set registry")

    def check_userinfo(user, password = nil)
      user, password = user&.split(":", 2) unless password
      check_user(user)
      check_password(password, user)
    end

    def check_user(name)
      raise InvalidURIError, "cannot set user with opaque" if @opaque

      expect(name, :USERINFO, "userinfo component or user")
    end

    def check_password(text, user = @user)
      raise InvalidURIError, "cannot set password with opaque" if @opaque
      raise InvalidURIError, "password component depends user component" if text && !user
      raise InvalidComponentError, "bad password component" if text && !parser.regexp[:USERINFO].match?(text)

      true
    end

    def check_host(name)
      raise InvalidURIError, "cannot set host with registry or opaque" if name && @opaque

      expect(name, :HOST, "host")
    end

    def check_port(number)
      raise InvalidURIError, "cannot set port with registry or opaque" if number && @opaque
      return true if number.nil? || number.is_a?(Integer) || parser.regexp[:PORT].match?(number)

      raise InvalidComponentError, "bad component(expected port component): #{number.inspect}"
    end

    def check_path(text)
      raise InvalidURIError, "path conflicts with opaque" if text && @opaque
      return true if text.nil? || text == "" || parser.regexp[:ABS_PATH].match?(text)
      return expect(text, :ABS_PATH, "absolute path") if @scheme && @scheme != "ftp"

      expect(text, :REL_PATH, "relative path")
    end

    def check_opaque(text)
      raise InvalidURIError, "cannot set opaque with host, port, userinfo or path" if text && (@host || @port || @user || @path)

      expect(text, :OPAQUE, "opaque")
    end

    def expect(text, rule, title)
      text.nil? || parser.regexp[rule].match?(text) or raise InvalidComponentError, "bad component(expected #{title} component): #{text}"
    end

    def bytes_of(text)
      text = text.to_str
      (text.encoding.ascii_compatible? ? text : text.encode(Encoding::UTF_8)).b.delete("\t\r\n")
    end

    def tidy(bytes, unsafe) = bytes.gsub(unsafe, TBLENCURICOMP_).force_encoding(Encoding::US_ASCII)
    def path_text = (@host || @port) && !@path.empty? && !@path.start_with?("/") ? "/#{@path}" : @path

    def authority_text
      slashes = "//" if @host || @scheme == "file" || @scheme == "postgres"
      "#{slashes}#{"#{userinfo}@" if @user}#{@host}#{":#{@port}" if @port && @port != default_port}"
    end
  end
end

require "uri/references"
require "uri/proxy"
