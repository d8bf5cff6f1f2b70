# frozen_string_literal: true

# Opening, reusing and closing the connection. Gems that mock or watch HTTP override these private methods by name.
class Net::HTTP
  # What a connection that the server has dropped looks like.
  DROPPED = [IOError, Errno::ECONNRESET, Errno::ECONNABORTED, Errno::EPIPE, Errno::ETIMEDOUT, Net::ReadTimeout].freeze
  private_constant :DROPPED

  private

  def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  def debug(message) = @debug_output && (@debug_output << "#{message}\n")
  alias D debug
  def conn_address = @ipaddr || address
  def conn_port = port
  def bracketed(host) = host.include?(":") ? "[#{host}]" : host
  def addr_port = port == (use_ssl? ? 443 : 80) ? bracketed(address) : "#{bracketed(address)}:#{port}"
  def on_connect = nil

  def do_start
    connect
    @started = true
  end

  def do_finish
    @started = false
    @socket&.close
    @socket = nil
  end

  def connect
    host, at = proxy? ? [proxy_address, proxy_port] : [conn_address, conn_port]
    debug "opening connection to #{host}:#{at}..."
    socket = dial(host, at)
    socket.setsockopt(Socket::IPPROTO_TCP, Socket::TCP_NODELAY, 1)
    debug "opened"
    socket = secure(socket, host, OpenSSL::SSL::SSLContext.new.tap(&:set_params)) if proxy? && proxy_tls?
    if use_ssl?
      tunnel(buffered(socket)) if proxy?
      debug "starting SSL for #{host}:#{at}..."
      socket = secure(socket, address, tls_context)
      debug "SSL established, protocol: #{socket.ssl_version}, cipher: #{socket.cipher[0]}"
    end
    @socket = buffered(socket)
    @last_communicated = socket = nil
    on_connect
  ensure
    socket&.close
  end

  def buffered(socket) = Net::BufferedIO.new(socket, read_timeout:, write_timeout:, continue_timeout:, debug_output: @debug_output)

  def dial(host, port)
    if TCPSocket.instance_method(:initialize).parameters.include?(%i[key open_timeout])
      TCPSocket.open(host, port, local_host, local_port, open_timeout:)
    else # resolv-replace and SOCKS clients put in an initialize that takes no keywords
      Timeout.timeout(open_timeout, Net::OpenTimeout) { TCPSocket.open(host, port, local_host, local_port) }
    end
  rescue IO::TimeoutError, Errno::ETIMEDOUT => e
    raise Net::OpenTimeout, "Failed to open TCP connection to #{host}:#{port} (#{e.message})"
  rescue SystemCallError, SocketError, Net::OpenTimeout => e
    raise e, "Failed to open TCP connection to #{host}:#{port} (#{e.message})"
  end

  def tls_context
    settings = SSL_ATTRIBUTES.zip(SSL_IVNAMES.map { |name| instance_variable_get(name) }).to_h.compact
    @ssl_context = OpenSSL::SSL::SSLContext.new.tap { |context| context.set_params(settings) }
  end

  def secure(socket, host, context)
    numeric = host.match?(Resolv::AddressRegex) # an address is not a name to send (RFC 6066), so it is checked afterwards
    check = context.verify_mode != OpenSSL::SSL::VERIFY_NONE && context.verify_hostname
    context.verify_hostname = false if numeric
    secured = OpenSSL::SSL::SSLSocket.new(socket, context)
    secured.sync_close = true
    secured.hostname = host unless numeric
    ssl_socket_connect(secured, open_timeout)
    secured.post_connection_check(host) if check
    secured
  end

  def tunnel(plain)
    target = "#{bracketed(conn_address)}:#{port}"
    credentials = "Proxy-Authorization: Basic #{["#{proxy_user}:#{proxy_pass}"].pack("m0")}\r\n" if proxy_user
    raise ArgumentError, "a host's name must not contain CR or LF" if "#{target}#{address}".match?(/[\r\n]/)

    plain.write("CONNECT #{target} HTTP/#{HTTPVersion}\r\nHost: #{bracketed(address)}:#{port}\r\n#{credentials}\r\n")
    Net::HTTPResponse.read_new(plain).value
  end

  def transport_request(request)
    response = exchange(request)
    response.uri = request.uri
    response.decode_content = request.decode_content
    response.body_encoding = response_body_encoding || false
    response.ignore_eof = ignore_eof
    response.reading_body(@socket, request.response_body_permitted?) { yield response if block_given? }
    end_transport(request, response)
    finished = response
  ensure
    @socket&.close unless finished
  end

  # Sends a request, and reads the head of its final response. A request that is safe to repeat is retried.
  def exchange(request, retries = max_retries)
    begin_transport(request)
    early = begin
      catch(:response) { request.exec(@socket, @curr_http_version || HTTPVersion, edit_path(request.path)) && nil }
    rescue Errno::EPIPE
      nil # a server that stops reading may still say why
    end
    @abandoned = early # the server may yet be waiting for the body
    response = early || Net::HTTPResponse.read_new(@socket)
    response = Net::HTTPResponse.read_new(@socket) while response.is_a?(Net::HTTPInformation) && response.code != "101"
    response
  rescue *DROPPED, *(OpenSSL::SSL::SSLError if use_ssl?) => e
    raise unless retries.positive? && IDEMPOTENT_METHODS_.include?(request.method) && request.__send__(:repeatable?)

    debug "Conn close because of error #{e}, and retry"
    @socket.close
    exchange(request, retries - 1)
  end

  def begin_transport(request)
    @socket.close if !@socket.closed? && @last_communicated && stale?
    connect if @socket.closed?
    request["Connection"] ||= "close" if close_on_empty_response && !request.response_body_permitted?
    request.update_uri(address, port, use_ssl?)
    request["Host"] ||= addr_port
  end

  # Whether the connection has been idle too long, or the peer has closed it or sent what nobody asked for.
  def stale?
    @last_communicated + keep_alive_timeout < now || !@socket.io.read_nonblock(1, exception: false).is_a?(Symbol)
  rescue StandardError
    true
  end

  def end_transport(request, response)
    @curr_http_version = response.http_version
    empty = close_on_empty_response && !response.body
    kept = !@socket.closed? && !@abandoned && !empty && keep_alive?(request, response)
    debug kept ? "Conn keep-alive" : "Conn close"
    @last_communicated = kept ? now : nil
    @socket.close unless kept
  end

  def keep_alive?(request, response)
    return false if request.connection_close?

    response.http_version == "1.1" ? !response.connection_close? : response.connection_keep_alive?
  end
end
