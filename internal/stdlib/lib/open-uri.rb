# frozen_string_literal: true

require "net/http"
require "stringio"
require "time"
require "open-uri/meta"

# Reads an http, https or ftp address as if it were a file.
module OpenURI
  VERSION = "0.5.0"
  Options = {
    proxy: true, proxy_http_basic_authentication: true, progress_proc: true, content_length_proc: true, http_basic_authentication: true,
    read_timeout: true, open_timeout: true, ssl_ca_cert: nil, ssl_verify_mode: nil, ssl_min_version: nil, ssl_max_version: nil,
    ftp_active_mode: false, redirect: true, encoding: nil, max_redirects: 64, request_specific_fields: nil
  }

  class HTTPError < StandardError
    attr_reader :io

    def initialize(message, io)
      super(message)
      @io = io
    end
  end

  class HTTPRedirect < HTTPError
    attr_reader :uri

    def initialize(message, io, uri)
      super(message, io)
      @uri = uri
    end
  end

  class TooManyRedirects < HTTPError; end

  # Keeps a short body in memory, and a long one in a temporary file. Gems replace StringMax to move the line.
  class Buffer
    StringMax = 10_240
    attr_reader :size

    def initialize
      @io = StringIO.new("".b)
      @size = 0
    end

    def <<(piece)
      @size += piece.bytesize
      spill if @size > StringMax && @io.is_a?(StringIO) && !@no_files
      @io << piece
    end

    def io = @io.is_a?(Meta) ? @io : @io.tap { Meta.init(@io) }

    private

    def spill
      require "tempfile"
      @io = Tempfile.new("open-uri", binmode: true).tap { |file| file << @io.string }
    rescue SecurityError
      @no_files = true # an embedded VM may have the network and no disk
    end
  end

  module OpenRead
    def open(...) = OpenURI.open_uri(self, ...)
    def read(options = {}) = self.open(options) { |io| io.read.tap { |text| Meta.init(text, io) } }
  end

  class << self
    def check_options(options)
      options.each_key { |name| raise ArgumentError, "unrecognized option: #{name}" if name.is_a?(Symbol) && !Options.key?(name) }
    end

    def scan_open_optional_arguments(*rest)
      mode = rest.shift if rest[0].is_a?(String) || rest[0].is_a?(Integer)
      [mode, (rest.shift if mode && rest[0].is_a?(Integer)), rest]
    end

    def open_uri(name, *rest)
      mode, _, rest = scan_open_optional_arguments(*rest)
      options = rest[0].is_a?(Hash) ? rest.shift : {}
      raise ArgumentError, "extra arguments" if rest.any?

      check_options(options)
      mode, encoding = (mode || "r").to_s.split(":")
      raise ArgumentError, "encoding specified twice" if encoding && options.key?(:encoding)
      unless %W[r rb #{File::RDONLY}].include?(mode)
        raise ArgumentError, "invalid access mode #{mode} (#{URI(name).class} resource is read only.)"
      end

      io = open_loop(URI(name), options)
      (encoding || options[:encoding])&.then { |chosen| io.set_encoding(chosen) }
      block_given? ? yield(io) : io
    ensure
      discard(io) if io && block_given?
    end

    # A redirection may not leave TLS, nor reach another kind of resource, such as a file.
    def redirectable?(from, to)
      from.scheme.casecmp?(to.scheme) || (from.scheme.match?(/\A(?:http|ftp)\z/i) && to.scheme.match?(/\A(?:https?|ftp)\z/i))
    end

    def open_loop(uri, options)
      seen = {}
      loop do
        buffer = Buffer.new
        target = catch(:open_uri_redirect) { uri.buffer_open(buffer, proxy_for(uri, options), options) && nil }
        io = buffer.io.tap { |opened| opened.base_uri = uri }
        return io unless target

        target = uri + target
        raise HTTPRedirect.new(io.status.join(" "), io, target) unless options.fetch(:redirect, true)
        raise "redirection forbidden: #{uri} -> #{target}" unless redirectable?(uri, target)
        raise "HTTP redirection loop: #{target}" if seen[target.to_s]

        seen[target.to_s] = true
        raise TooManyRedirects.new("Too many redirects", io) if seen.size > (options[:max_redirects] || Options[:max_redirects])

        discard(io)
        options = redirected(options, target.host == uri.host)
        uri = target
      end
    end

    def open_http(buffer, target, proxy, options)
      raise "Non-HTTP proxy URI: #{proxy[0]}" if proxy && !proxy[0].instance_of?(URI::HTTP)
      raise ArgumentError, "userinfo not supported.  [RFC3986]" if target.userinfo

      request = Net::HTTP::Get.new(target.is_a?(URI::HTTP) ? target.request_uri : target.to_s, fields_for(target, options))
      request.basic_auth(*options[:http_basic_authentication]) if options[:http_basic_authentication]
      response = client(target, proxy, options).start { |http| http.request(request) { |head| download(head, buffer, options) } }
      io = buffer.io.tap(&:rewind)
      io.status = [response.code, response.message]
      response.to_hash.each { |name, values| io.meta_add_field2(name, values) }
      return if response.is_a?(Net::HTTPSuccess)
      raise HTTPError.new(io.status.join(" "), io) unless %w[301 302 303 307 308].include?(response.code)

      throw :open_uri_redirect, location(response, io)
    end

    private

    def discard(io) = io.respond_to?(:close!) ? io.close! : io.close

    def location(response, io)
      URI.parse(response["Location"])
    rescue URI::InvalidURIError
      raise HTTPError.new("#{io.status.join(" ")} (Invalid Location URI)", io)
    end

    # Credentials do not follow a redirection to another host.
    def redirected(options, same_host)
      options = options.except(:http_basic_authentication, *(:request_specific_fields if options[:request_specific_fields].is_a?(Hash)))
      same_host ? options : options.reject { |name, _| name.match?(/\A(authorization|cookie)\z/i) }
    end

    def fields_for(target, options)
      extra = options[:request_specific_fields]
      raise ArgumentError, "Invalid request_specific_fields option: #{extra.inspect}" unless extra in nil | Hash | Proc

      options.merge((extra.is_a?(Proc) ? extra.call(target) : extra) || {}).select { |name, _| name.is_a?(String) }
    end

    def download(response, buffer, options)
      wanted = response.is_a?(Net::HTTPSuccess)
      options[:content_length_proc]&.call(response.content_length) if wanted
      response.read_body do |piece|
        buffer << piece
        options[:progress_proc]&.call(buffer.size) if wanted
      end
    end

    # The proxy's URI, user and password, or nil.
    def proxy_for(uri, options)
      raise ArgumentError, "multiple proxy options specified" if options.key?(:proxy) && options.key?(:proxy_http_basic_authentication)

      choice, *credentials = options.fetch(:proxy_http_basic_authentication) { [options.fetch(:proxy, true)] }
      raise ArgumentError, "Invalid proxy option: #{choice}" unless choice in true | false | nil | String | URI::Generic

      proxy = choice == true ? from_environment(uri) : choice && URI(choice)
      [proxy, *(credentials.any? ? credentials : [proxy.decoded_user, proxy.decoded_password])] if proxy
    end

    def from_environment(uri)
      uri.find_proxy
    rescue SecurityError
      nil # an embedded VM may have no environment
    end

    def client(target, (proxy, user, password), options)
      http = Net::HTTP.new(target.hostname, target.port, proxy&.hostname, proxy&.port, user, password)
      options.slice(:open_timeout, :read_timeout, :ssl_verify_mode, :ssl_min_version, :ssl_max_version).each do |name, value|
        http.public_send(:"#{name.name.delete_prefix("ssl_")}=", value)
      end
      http.use_ssl = target.is_a?(URI::HTTPS)
      Array(options[:ssl_ca_cert]).each do |path|
        store = http.cert_store ||= OpenSSL::X509::Store.new
        File.directory?(path) ? store.add_path(path) : store.add_file(path)
      end
      http
    end
  end
end

module URI
  class HTTP
    include OpenURI::OpenRead

    def buffer_open(buffer, proxy, options) = OpenURI.open_http(buffer, self, proxy, options)
  end

  class FTP
    include OpenURI::OpenRead

    def buffer_open(buffer, proxy, options)
      return OpenURI.open_http(buffer, self, proxy, options) if proxy

      require "net/ftp"
      *directories, name = path.split("/", -1).map { |segment| URI.decode_uri_component(segment) }
      raise ArgumentError, "no filename: #{inspect}" if name.to_s.empty?
      raise ArgumentError, "invalid path: #{path.inspect}" if [*directories, name].any?(/[\r\n]/)

      ftp = Net::FTP.new(nil, passive: !options[:ftp_active_mode], **options.slice(:open_timeout, :read_timeout))
      ftp.connect(hostname, port)
      ftp.login(user || "anonymous", password)
      directories.each { |directory| ftp.voidcmd("CWD #{directory.empty? ? "/" : directory}") }
      ftp.voidcmd("TYPE #{typecode.upcase}") if typecode
      options[:content_length_proc]&.call(ftp.size(name))
      ftp.retrbinary("RETR #{name}", 16_384) { |piece| (buffer << piece) && options[:progress_proc]&.call(buffer.size) }
      buffer.io.rewind
    ensure
      ftp&.close
    end
  end

  def self.open(name, *args, **options, &)
    uri = parse(name.to_str) if name.respond_to?(:to_str) && !name.respond_to?(:open) && name.to_str.match?(%r{\A[A-Za-z][\w+.-]*://})
    target = [uri, name].find { |candidate| candidate.respond_to?(:open) }
    target ? target.open(*args, **options, &) : ::File.open(name, *args, **options, &)
  end
end
