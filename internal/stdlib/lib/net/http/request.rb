# frozen_string_literal: true

# A request with any method.
class Net::HTTPGenericRequest
  include Net::HTTPHeader

  attr_reader :method, :path, :uri, :decode_content
  attr_accessor :body, :body_stream

  def initialize(method, has_body, response_has_body, target, fields = nil)
    @method = method
    @has_body = has_body
    @response_has_body = response_has_body
    @uri = target.dup if target.is_a?(URI::Generic)
    raise ArgumentError, "not an HTTP URI" if uri && !uri.is_a?(URI::HTTP)

    @path = uri ? uri.request_uri : target.dup
    raise ArgumentError, "HTTP request path is empty" if path.to_s.empty?

    initialize_http_header(fields)
    unless key?("Accept-Encoding") || key?("Range")
      self["Accept-Encoding"] = "gzip;q=1.0,deflate;q=0.6,identity;q=0.3"
      @decode_content = true
    end
    self["Accept"] ||= "*/*"
    self["User-Agent"] ||= "Ruby"
    self["Host"] ||= uri.port == uri.default_port ? uri.host : "#{uri.host}:#{uri.port}" if uri
  end

  def inspect = "#<#{self.class} #{method}>"
  def request_body_permitted? = @has_body
  def response_body_permitted? = @response_has_body

  # A program that chooses its own encodings also decodes them.
  def []=(name, value)
    @decode_content = false if name.to_s.casecmp?("Accept-Encoding")
    super
  end

  def set_form(fields, type = "application/x-www-form-urlencoded", options = {})
    return set_form_data(fields) unless type == "multipart/form-data"

    boundary = options[:boundary] || Random.urandom(20).unpack1("H*")
    set_content_type(type, boundary:)
    self.body = "#{fields.map { |field| "--#{boundary}\r\n".b << form_part(*field) }.join}--#{boundary}--\r\n"
  end

  def transmit(socket, target)
    raise ArgumentError, "A Request-Line must not contain CR or LF" if "#{method} #{target}".match?(/[\r\n]/)
    raise ArgumentError, "Content-Length not given and Transfer-Encoding is not `chunked'" if body_stream && !content_length && !chunked?

    text = body || ("" if @has_body) unless body_stream
    if text
      self.content_length = text.bytesize
      delete("Transfer-Encoding")
    end
    socket.write("#{method} #{target} HTTP/1.1\r\n#{each_capitalized.map { |name, value| "#{name}: #{value}\r\n".b }.join}\r\n")
    text ? socket.write(text) : body_stream && stream(socket)
  end

  private

  def stream(socket)
    while (piece = body_stream.read(16_384))
      socket.write(chunked? ? "#{piece.bytesize.to_s(16)}\r\n#{piece}\r\n" : piece)
    end
    socket.write("0\r\n\r\n") if chunked?
  end

  def form_part(name, value, options = {})
    quoted = ->(text) { text.to_s.gsub(/["\r\n]/) { |char| format("%%%02X", char.ord) } }
    file = options[:filename] || (File.basename(value.to_path) if value.respond_to?(:to_path))
    head = "Content-Disposition: form-data; name=\"#{quoted[name]}\""
    head += "; filename=\"#{quoted[file]}\"\r\nContent-Type: #{options[:content_type] || 'application/octet-stream'}" if file
    "#{head}\r\n\r\n".b << (value.respond_to?(:read) ? value.read : value.to_s).b << "\r\n"
  end
end

class Net::HTTPRequest < Net::HTTPGenericRequest
  def initialize(target, fields = nil)
    super(self.class::METHOD, self.class::REQUEST_HAS_BODY, self.class::RESPONSE_HAS_BODY, target, fields)
  end
end

%w[Get Head Post Put Patch Delete Options Trace Propfind Proppatch Mkcol Copy Move Lock Unlock].each do |name|
  kind = Net::HTTP.const_set(name, Class.new(Net::HTTPRequest))
  kind.const_set(:METHOD, name.upcase)
  kind.const_set(:REQUEST_HAS_BODY, !%w[Get Head Delete Options Trace Copy Move].include?(name))
  kind.const_set(:RESPONSE_HAS_BODY, name != "Head")
end
