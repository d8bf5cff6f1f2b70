# frozen_string_literal: true

autoload :SecureRandom, "securerandom"

# A request with any method.
class Net::HTTPGenericRequest
  include Net::HTTPHeader

  # Writes in the chunked transfer coding.
  class Chunker
    def initialize(socket) = @socket = socket
    def write(piece) = piece.empty? ? 0 : @socket.write("#{piece.bytesize.to_s(16)}\r\n#{piece.b}\r\n".b) && piece.bytesize
    def finish = @socket.write("0\r\n\r\n")
  end

  attr_reader :method, :path, :uri, :decode_content, :body, :body_stream

  def initialize(method, request_has_body, response_has_body, target, fields = nil)
    @method, @request_has_body, @response_has_body = method, request_has_body, response_has_body
    @uri = (target.dup if target.is_a?(URI))
    raise ArgumentError, "not an HTTP URI" if uri && !uri.is_a?(URI::HTTP)
    raise ArgumentError, "no host component for URI" if uri && uri.hostname.to_s.empty?

    @path = (uri ? uri.request_uri : target.dup) or raise ArgumentError, "no HTTP request path given"
    raise ArgumentError, "HTTP request path is empty" if path.empty?

    initialize_http_header(fields)
    usual = !key?("Accept-Encoding") && !key?("Range")
    self["Accept-Encoding"] = "gzip;q=1.0,deflate;q=0.6,identity;q=0.3" if usual
    @decode_content = usual && response_has_body
    self["Accept"] ||= "*/*"
    self["User-Agent"] ||= "Ruby"
    self["Host"] ||= uri.authority if uri
    @body = @body_stream = @body_data = nil
  end

  def inspect = "#<#{self.class} #{method}>"
  def request_body_permitted? = defined?(@has_body) ? @has_body : @request_has_body # garv 0adea4a dumped the first name
  def response_body_permitted? = @response_has_body

  def body_exist?
    warn "Net::HTTPRequest#body_exist? is obsolete; use response_body_permitted?", uplevel: 1 if $VERBOSE
    response_body_permitted?
  end

  def pretty_print(printer)
    printer.object_group(self) do
      [method, "path=#{path.pretty_inspect.chomp}"].each { |word| printer.breakable && printer.text(word) }
      printer.breakable
      printer.text("headers=")
      printer.pp(to_hash)
    end
  end

  # A program that chooses its own encodings also decodes them.
  def []=(name, value)
    @decode_content = false if name.to_s.casecmp?("Accept-Encoding")
    super
  end

  def body=(text)
    @body, @body_stream, @body_data = text, nil, nil
  end

  def body_stream=(input)
    @body, @body_stream, @body_data = nil, input, nil
  end

  def set_body_internal(text)
    raise ArgumentError, "both of body argument and HTTPRequest#body set" if text && (@body || @body_stream)

    self.body = text || "" if text || (request_body_permitted? && !@body && !@body_stream && !@body_data)
  end

  def update_uri(address, port, secure)
    return unless uri

    host = self["Host"]&.sub(/:\d*\z/, "") || uri.host || address
    type = secure ? URI::HTTPS : URI::HTTP
    @uri = type.new(secure ? "https" : "http", uri.userinfo, host, port, nil, uri.path, nil, uri.query, uri.fragment)
  end

  def exec(socket, version, target)
    parts = body_parts
    write_header(socket, version, target)
    wait_for_continue(socket, version) if parts
    writer = chunked? ? Chunker.new(socket) : socket
    parts&.each { |part| part.is_a?(String) ? writer.write(part) : IO.copy_stream(part, writer) }
    writer.finish if parts && chunked?
  end

  private

  def repeatable? = !@body_stream && !@body_data&.any? { |_, value| value.respond_to?(:read) }

  # The Strings and streams that make up the body. It also sets the fields that tell their length.
  def body_parts
    return measured([@body]) if @body
    return multipart if @body_data && content_type.casecmp?("multipart/form-data")
    return measured([URI.encode_www_form(@body_data)]) if @body_data
    raise ArgumentError, "Content-Length not given and Transfer-Encoding is not `chunked'" if @body_stream && !content_length && !chunked?

    [@body_stream] if @body_stream
  end

  def measured(parts)
    delete("Transfer-Encoding")
    self.content_length = parts.sum { |part| part.is_a?(String) ? part.bytesize : part.size - part.pos }
    parts
  end

  def write_header(socket, version, target)
    line = "#{method} #{target} HTTP/#{version}".b
    raise ArgumentError, "A Request-Line must not contain CR or LF" if line.match?(/[\r\n]/)

    each_capitalized { |name, value| line << "\r\n" << name.b << ": " << value.b }
    socket.write(line << "\r\n\r\n")
  end

  def wait_for_continue(socket, version)
    return unless version >= "1.1" && self["Expect"]&.include?("100-continue") && socket.io.to_io.wait_readable(socket.continue_timeout)

    response = Net::HTTPResponse.read_new(socket)
    throw :response, response unless response.is_a?(Net::HTTPContinue)
  end

  def multipart
    boundary = @form_option[:boundary] || SecureRandom.urlsafe_base64(40)
    set_content_type(content_type, boundary:)
    parts = @body_data.flat_map { |field| ["--#{boundary}\r\n", *form_part(*field), "\r\n"] } << "--#{boundary}--\r\n"
    chunked? ? parts : measured(parts)
  end

  def form_part(name, value, options = {})
    file = options.fetch(:filename) { File.basename(value.to_path) if value.respond_to?(:to_path) }
    head = "Content-Disposition: form-data; name=".b << quoted(name)
    type, = field_values(options[:content_type] || "application/octet-stream")
    head << "; filename=" << quoted(file) << "\r\nContent-Type: #{type}" if file
    unsized = value.respond_to?(:read) && !chunked? && !(value.respond_to?(:size) && value.respond_to?(:pos))
    [head << "\r\n\r\n", unsized ? value.read : value.respond_to?(:read) ? value : value.to_s]
  end

  def quoted(text)
    text = text.to_s
    text = text.encode(@form_option[:charset], fallback: ->(char) { "&##{char.encode(Encoding::UTF_8).ord};" }) if @form_option[:charset]
    "\"#{text.b.gsub(/["\\\r\n]/, '"' => '\"', "\\" => "\\\\", "\r" => "%0D", "\n" => "%0A")}\"".b
  end
end
