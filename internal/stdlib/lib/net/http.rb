# frozen_string_literal: true

require "net/protocol"
require "uri"
require "net/http/header"
require "net/http/response"

autoload :OpenSSL, "openssl"

# An HTTP/1.1 client.
class Net::HTTP
  VERSION = "0.9.1"
  HTTPVersion = "1.1"
  TLS_SETTINGS = %i[ca_file ca_path cert cert_store extra_chain_cert key max_version min_version ssl_version
                    verify_hostname verify_mode].freeze
  IDEMPOTENT = %w[GET HEAD PUT DELETE OPTIONS TRACE].freeze
  private_constant :TLS_SETTINGS, :IDEMPOTENT

  class << self
    def default_port = 80
    def http_default_port = 80
    def https_default_port = 443
    def get(...) = get_response(...).body
    def get_print(...) = get_response(...).then { |response| $stdout.print(response.body) }
    def post(uri, body, headers = nil) = visit(uri) { |http| http.post(uri, body, headers) }
    def put(uri, body, headers = nil) = visit(uri) { |http| http.put(uri, body, headers) }

    def get_response(target, detail = nil, port = nil, &)
      return start(target, port) { |http| http.request_get(detail, &) } if detail.is_a?(String)

      visit(target) { |http| http.request_get(target, detail, &) }
    end

    def post_form(uri, fields)
      request = Post.new(uri)
      request.form_data = fields
      request.basic_auth(uri.user, uri.password) if uri.user
      visit(uri) { |http| http.request(request) }
    end

    def start(address, *args, &)
      options = args.last.is_a?(Hash) ? args.pop : {}
      http = new(address, args[0] || (options[:use_ssl] ? 443 : 80), *args.drop(1))
      options.each { |name, value| http.public_send(:"#{name}=", value) if http.respond_to?(:"#{name}=") }
      http.start(&)
    end

    private

    def visit(uri, &) = start(uri.hostname, uri.port, use_ssl: uri.scheme == "https", &)
  end

  attr_reader :address, :port
  attr_writer :use_ssl
  attr_accessor :open_timeout, :read_timeout, :write_timeout, :keep_alive_timeout, :continue_timeout, :ssl_timeout, :max_retries,
                :local_host, :local_port, :ipaddr, *TLS_SETTINGS

  def initialize(address, port = nil, proxy_address = :ENV, proxy_port = nil, proxy_user = nil, proxy_pass = nil, *)
    @address = address
    @port = port || 80
    @proxy = proxy_address == :ENV ? :ENV : [proxy_address, proxy_port || 80, proxy_user, proxy_pass]
    @open_timeout = @read_timeout = @write_timeout = 60
    @keep_alive_timeout = 2
    @max_retries = 1
    @use_ssl = @started = false
  end

  def inspect = "#<#{self.class} #{address}:#{port} open=#{started?}>"
  def use_ssl? = @use_ssl
  def started? = @started
  alias active? started?
  def peer_cert = (@socket.io.peer_cert if use_ssl? && @socket)
  def proxy? = !proxy_address.nil?
  def proxy_address = proxy[0]
  def proxy_port = proxy[1]
  def proxy_user = proxy[2]
  def proxy_pass = proxy[3]

  def start
    raise IOError, "HTTP session already opened" if started?

    connect
    @started = true
    return self unless block_given?

    begin
      yield self
    ensure
      finish if started?
    end
  end

  def finish
    raise IOError, "HTTP session not yet started" unless started?

    @started = false
    disconnect
  end

  def get(path, headers = nil, &) = streamed(Get.new(path, headers), nil, &)
  def post(path, body, headers = nil, &) = streamed(Post.new(path, headers), body, &)
  def patch(path, body, headers = nil, &) = streamed(Patch.new(path, headers), body, &)
  def put(path, body, headers = nil) = request(Put.new(path, headers), body)
  def head(path, headers = nil) = request(Head.new(path, headers))
  def delete(path, headers = nil) = request(Delete.new(path, headers))
  def options(path, headers = nil) = request(Options.new(path, headers))
  def request_get(path, headers = nil, &) = request(Get.new(path, headers), &)
  def request_head(path, headers = nil, &) = request(Head.new(path, headers), &)
  def request_post(path, body, headers = nil, &) = request(Post.new(path, headers), body, &)

  def send_request(name, path, body = nil, headers = nil)
    request(Net::HTTPGenericRequest.new(name, !body.nil?, name != "HEAD", path, headers), body)
  end

  def request(request, body = nil, &block)
    unless started?
      request["Connection"] ||= "close"
      return start { request(request, body, &block) }
    end
    request.body = body if body
    request["Host"] ||= port == (use_ssl? ? 443 : 80) ? bracketed : "#{bracketed}:#{port}"
    response = exchange(request)
    response.receive(@socket, request, &block)
    reusable = !request.connection_close? && !response.connection_close? &&
               (response.http_version == "1.1" || response.connection_keep_alive?)
    response
  ensure
    disconnect unless reusable
  end

  private

  def bracketed = address.include?(":") ? "[#{address}]" : address
  def streamed(request, body, &block) = request(request, body) { |response| response.read_body(&block) }

  def disconnect
    @socket&.close
    @socket = nil
  end

  # Sends a request, and reads the head of its response. A request that is safe to repeat is retried.
  def exchange(request, retries = max_retries)
    disconnect if @socket&.stale?
    connect unless @socket
    @socket.read_timeout = read_timeout
    @socket.write_timeout = write_timeout
    through_proxy = proxy? && !use_ssl?
    request.proxy_basic_auth(proxy_user, proxy_pass) if through_proxy && proxy_user
    request.transmit(@socket, through_proxy ? "http://#{request['Host']}#{request.path}" : request.path)
    Net::HTTPResponse.read_new(@socket)
  rescue EOFError, Errno::ECONNRESET, Errno::EPIPE, Net::ReadTimeout
    raise unless retries.positive? && IDEMPOTENT.include?(request.method) && !request.body_stream

    disconnect
    exchange(request, retries - 1)
  end

  def connect
    host, at = proxy? ? proxy : [ipaddr || address, port]
    begin
      socket = TCPSocket.new(host, at, local_host, local_port, connect_timeout: open_timeout)
    rescue SystemCallError, SocketError => e
      raise e, "Failed to open TCP connection to #{host}:#{at} (#{e.message})"
    end
    socket.setsockopt(:TCP, :NODELAY, true)
    @socket = Net::BufferedIO.new(use_ssl? ? secure(socket) : socket)
  rescue IO::TimeoutError
    raise Net::OpenTimeout, "Failed to open TCP connection to #{host}:#{at} (execution expired)"
  ensure
    socket&.close unless @socket
  end

  def secure(socket)
    tunnel(Net::BufferedIO.new(socket, read_timeout:, write_timeout:)) if proxy?
    context = OpenSSL::SSL::SSLContext.new
    context.set_params(TLS_SETTINGS.to_h { |name| [name, public_send(name)] }.compact)
    secure = OpenSSL::SSL::SSLSocket.new(socket, context)
    secure.hostname = address
    secure.sync_close = true
    socket.timeout = open_timeout
    secure.connect.tap { socket.timeout = nil }
  end

  def tunnel(plain)
    target = "#{bracketed}:#{port}"
    request = Net::HTTPGenericRequest.new("CONNECT", false, false, target, "Host" => target)
    request.proxy_basic_auth(proxy_user, proxy_pass) if proxy_user
    request.transmit(plain, target)
    Net::HTTPResponse.read_new(plain).value
  end

  def proxy
    return @proxy unless @proxy == :ENV

    setting = ENV.fetch("http_proxy", "")
    exempt = ["localhost", "::1", *(ENV["no_proxy"] || ENV["NO_PROXY"] || "").scan(/[^\s,]+/)].any? do |name|
      ".#{address}".end_with?(".#{name.delete_prefix('.').delete_suffix(":#{port}")}")
    end
    return @proxy = [] if setting.empty? || exempt || address.match?(/\A127(\.\d+){3}\z/)

    uri = URI(setting)
    @proxy = [uri.hostname, uri.port, *[uri.user, uri.password].map { |part| part && URI.decode_www_form_component(part) }]
  end
end

require "net/http/request"
