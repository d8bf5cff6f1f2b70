# frozen_string_literal: true

require "net/http"
require "stringio"

# Reads an http or https address as if it were a file.
module OpenURI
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

  # What the server said about the text.
  module Meta
    attr_accessor :status, :base_uri, :metas

    def meta = metas.transform_values { |values| values.join(", ") }
    def content_type = meta["content-type"]&.[](/[^;\s]+/)&.downcase || "application/octet-stream"
    def charset = meta["content-type"]&.[](/charset="?([^";\s]+)/i, 1)&.downcase || ("utf-8" if content_type.start_with?("text/"))
    def content_encoding = meta["content-encoding"].to_s.downcase.scan(/[^,\s]+/)
    def last_modified = meta["last-modified"]&.then { |text| require "time"; Time.httpdate(text) }
  end

  module OpenRead
    def open(...) = OpenURI.open_uri(self, ...)

    def read(options = {})
      self.open(options) do |io|
        io.read.extend(Meta).tap { |text| text.status, text.base_uri, text.metas = io.status, io.base_uri, io.metas }
      end
    end
  end

  OPTIONS = %i[content_length_proc encoding http_basic_authentication max_redirects open_timeout progress_proc proxy read_timeout
               redirect ssl_ca_cert ssl_max_version ssl_min_version ssl_verify_mode].freeze
  private_constant :OPTIONS

  class << self
    def open_uri(name, *rest)
      options = rest.last.is_a?(Hash) ? rest.pop : {}
      unknown = options.keys.grep(Symbol) - OPTIONS
      raise ArgumentError, "unrecognized option: #{unknown[0]}" if unknown.any?

      mode, encoding = (rest[0] || "r").to_s.split(":")
      raise ArgumentError, "invalid access mode #{mode} (resource is read only.)" unless %W[r rb #{File::RDONLY}].include?(mode)

      io = follow(URI(name), options)
      [encoding || options[:encoding]].compact.each { |chosen| io.set_encoding(chosen) }
      block_given? ? yield(io) : io
    ensure
      io&.close if block_given?
    end

    private

    def follow(uri, options)
      seen = []
      loop do
        io = fetch(uri, options)
        return io if io.status[0].start_with?("2")
        raise HTTPError.new(io.status.join(" "), io) unless %w[301 302 303 307 308].include?(io.status[0]) && io.meta["location"]

        target = uri + io.meta["location"]
        raise HTTPRedirect.new(io.status.join(" "), io, target) if options[:redirect] == false
        raise "redirection forbidden: #{uri} -> #{target}" unless [uri.scheme, "https"].include?(target.scheme)
        raise "HTTP redirection loop: #{target}" if seen.include?(target)
        raise TooManyRedirects.new("Too many redirects", io) if (seen << target).size > options.fetch(:max_redirects, 64)

        options = options.except(:http_basic_authentication)
        options = options.reject { |name, _| name.match?(/\A(authorization|cookie)\z/i) } if target.host != uri.host
        uri = target
      end
    end

    def fetch(uri, options)
      request = Net::HTTP::Get.new(uri, options.select { |name, _| name.is_a?(String) })
      request.basic_auth(*options[:http_basic_authentication]) if options[:http_basic_authentication]
      text = "".b
      response = client(uri, options).request(request) do |head|
        options[:content_length_proc]&.call(head.content_length) if head.is_a?(Net::HTTPSuccess)
        head.read_body { |piece| (text << piece) && options[:progress_proc]&.call(text.bytesize) }
      end
      io = StringIO.new(text).extend(Meta)
      io.status, io.base_uri, io.metas = [response.code, response.message], uri, response.to_hash
      Encoding.name_list.any? { |name| name.casecmp?(io.charset) } ? io.set_encoding(io.charset) : io
    end

    def client(uri, options)
      proxy = options.fetch(:proxy, true)
      http = Net::HTTP.new(uri.hostname, uri.port, *(proxy == true ? [:ENV] : proxy ? [URI(proxy).hostname, URI(proxy).port] : [nil]))
      http.use_ssl = uri.scheme == "https"
      options.slice(:open_timeout, :read_timeout, :ssl_verify_mode, :ssl_min_version, :ssl_max_version).each do |name, value|
        http.public_send(:"#{name.name.delete_prefix('ssl_')}=", value)
      end
      Array(options[:ssl_ca_cert]).each do |path|
        store = http.cert_store ||= OpenSSL::X509::Store.new
        File.directory?(path) ? store.add_path(path) : store.add_file(path)
      end
      http
    end
  end
end

URI::HTTP.include(OpenURI::OpenRead)

def URI.open(name, *args, **options, &)
  name = URI(name) if name.is_a?(String) && name.match?(%r{\Ahttps?://}i)
  name.respond_to?(:open) ? name.open(*args, **options, &) : File.open(name, *args, **options, &)
end
