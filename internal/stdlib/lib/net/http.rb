# frozen_string_literal: true

require "net/protocol"
require "uri"
require "resolv"

autoload :OpenSSL, "openssl"
autoload :Zlib, "zlib"

# An HTTP/1.1 client.
class Net::HTTP < Net::Protocol
  VERSION = "0.9.1"
  HTTPVersion = "1.1"
  HAVE_ZLIB = true
  IDEMPOTENT_METHODS_ = %w[GET HEAD PUT DELETE OPTIONS TRACE].freeze
  SSL_ATTRIBUTES = %i[ca_file ca_path cert cert_store ciphers extra_chain_cert key ssl_timeout ssl_version min_version max_version
                      verify_callback verify_depth verify_mode verify_hostname].freeze
  SSL_IVNAMES = SSL_ATTRIBUTES.map { |name| :"@#{name}" }.freeze
  DEFAULTS = { open_timeout: 60, read_timeout: 60, write_timeout: 60, continue_timeout: nil, keep_alive_timeout: 2, max_retries: 1,
               close_on_empty_response: false, debug_output: nil, response_body_encoding: false, ignore_eof: false }.freeze
  private_constant :DEFAULTS

  class << self
    attr_accessor :default_configuration
    alias newobj new

    def default_port = http_default_port
    def http_default_port = 80
    def https_default_port = 443
    def socket_type = Net::BufferedIO
    def version_1_2 = true
    def version_1_2? = true
    def version_1_1? = false
    alias is_version_1_2? version_1_2?
    alias is_version_1_1? version_1_1?

    def get(target, detail = nil, port = nil) = get_response(target, detail, port).body
    def post(uri, body, headers = nil) = visit(uri) { |http| http.post(uri, body, headers) }
    def put(uri, body, headers = nil) = visit(uri) { |http| http.put(uri, body, headers) }

    def get_print(target, detail = nil, port = nil)
      get_response(target, detail, port) { |response| response.read_body { |piece| $stdout.print(piece) } }
      nil
    end

    def get_response(target, detail = nil, port = nil, &block)
      return new(target, port).start { |http| http.request_get(detail, &block) } if detail && !detail.is_a?(Hash)

      visit(target) { |http| http.request_get(target, detail, &block) }
    end

    def post_form(uri, fields)
      request = Post.new(uri)
      request.form_data = fields
      request.basic_auth(uri.user, uri.password) if uri.user
      visit(uri) { |http| http.request(request) }
    end

    def new(address, port = nil, p_addr = :ENV, p_port = nil, p_user = nil, p_pass = nil, p_no_proxy = nil, p_use_ssl = nil)
      super(address, port).tap { |http| http.__send__(:choose_proxy, [p_addr, p_port, p_user, p_pass, p_use_ssl], p_no_proxy) }
    end

    # As in CRuby, an option that has no writer is passed over: programs give their whole configuration.
    def start(address, *args, &)
      options = Hash.try_convert(args.last) ? args.pop.to_hash : {}
      http = new(address, args[0] || (https_default_port if options[:use_ssl]), *args.drop(1))
      options = { verify_mode: OpenSSL::SSL::VERIFY_PEER, **options } if options[:use_ssl]
      options = { proxy_from_env: false, **options } if options[:proxy_address]
      options.each { |name, value| http.public_send(:"#{name}=", value) if http.respond_to?(:"#{name}=") }
      http.start(&)
    end

    private

    def visit(uri, &) = start(uri.hostname, uri.port, use_ssl: uri.scheme == "https", &)
  end

  attr_reader :address, :port, :read_timeout, :write_timeout, :continue_timeout, :max_retries, :response_body_encoding
  attr_accessor :open_timeout, :keep_alive_timeout, :close_on_empty_response, :ignore_eof, :local_host, :local_port, *SSL_ATTRIBUTES

  def initialize(address, port = nil)
    @address = address
    @port = port || Net::HTTP.default_port
    @socket = nil
    @use_ssl = @started = false
    chosen = self.class.default_configuration || {}
    DEFAULTS.each { |name, value| instance_variable_set(:"@#{name}", chosen.fetch(name, value)) }
  end

  def inspect = "#<#{self.class} #{address}:#{port} open=#{started?}>"
  def use_ssl? = @use_ssl
  def started? = @started
  alias active? started?
  def peer_cert = (@socket.io.peer_cert if use_ssl? && @socket)
  def ipaddr = started? ? @socket.io.peeraddr[3] : @ipaddr

  %i[read_timeout write_timeout continue_timeout].each do |name|
    define_method(:"#{name}=") do |seconds|
      @socket&.public_send(:"#{name}=", seconds)
      instance_variable_set(:"@#{name}", seconds)
    end
  end

  def ipaddr=(address)
    raise IOError, "ipaddr value changed, but session already started" if started?

    @ipaddr = address
  end

  def use_ssl=(wanted)
    raise IOError, "use_ssl value changed, but session already started" if started? && !wanted != !@use_ssl

    @use_ssl = wanted ? true : false
  end

  def max_retries=(count)
    raise ArgumentError, "max_retries should be non-negative integer number" if count.to_int.negative?

    @max_retries = count.to_int
  end

  def response_body_encoding=(choice)
    @response_body_encoding = choice.is_a?(String) ? Encoding.find(choice) : choice
  end

  def set_debug_output(output)
    warn "Net::HTTP#set_debug_output called after HTTP started", uplevel: 1 if started?
    @debug_output = output
  end

  def start
    raise IOError, "HTTP session already opened" if started?
    return tap { do_start } unless block_given?

    begin
      do_start
      yield self
    ensure
      do_finish
    end
  end

  def finish = started? ? do_finish : raise(IOError, "HTTP session not yet started")

  def get(path, headers = nil, destination = nil, &) = streamed(Get.new(path, headers), nil, destination, &)
  def post(path, body, headers = nil, destination = nil, &) = streamed(Post.new(path, headers), body, destination, &)
  def patch(path, body, headers = nil, destination = nil, &) = streamed(Patch.new(path, headers), body, destination, &)
  def put(path, body, headers = nil) = request(Put.new(path, headers), body)
  def head(path, headers = nil) = request(Head.new(path, headers))
  def delete(path, headers = { "Depth" => "Infinity" }) = request(Delete.new(path, headers))
  def options(path, headers = nil) = request(Options.new(path, headers))
  def trace(path, headers = nil) = request(Trace.new(path, headers))
  def move(path, headers = nil) = request(Move.new(path, headers))
  def copy(path, headers = nil) = request(Copy.new(path, headers))
  def mkcol(path, body = nil, headers = nil) = request(Mkcol.new(path, headers), body)
  def lock(path, body, headers = nil) = request(Lock.new(path, headers), body)
  def unlock(path, body, headers = nil) = request(Unlock.new(path, headers), body)
  def propfind(path, body = nil, headers = { "Depth" => "0" }) = request(Propfind.new(path, headers), body)
  def proppatch(path, body, headers = nil) = request(Proppatch.new(path, headers), body)
  def request_get(path, headers = nil, &) = request(Get.new(path, headers), &)
  def request_head(path, headers = nil, &) = request(Head.new(path, headers), &)
  def request_post(path, body, headers = nil, &) = request(Post.new(path, headers), body, &)
  def request_put(path, body, headers = nil, &) = request(Put.new(path, headers), body, &)
  %w[get head post put].each { |name| alias_method :"#{name}2", :"request_#{name}" }

  def send_request(name, path, body = nil, headers = nil)
    request(Net::HTTPGenericRequest.new(name, !body.nil?, name != "HEAD", path, headers), body)
  end

  def request(request, body = nil, &block)
    unless started?
      request["Connection"] ||= "close"
      return start { request(request, body, &block) }
    end
    request.proxy_basic_auth(proxy_user, proxy_pass) if !use_ssl? && proxy? && proxy_user
    request.set_body_internal(body)
    transport_request(request, &block)
  end

  private

  def streamed(request, body, destination, &block) = request(request, body) { |response| response.read_body(destination, &block) }
end

Net::HTTPSession = Net::HTTP
%w[connection proxy_delta exceptions header generic_request request requests response responses].each { |part| require "net/http/#{part}" }
