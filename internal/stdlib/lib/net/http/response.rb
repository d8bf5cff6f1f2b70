# frozen_string_literal: true

# A response. Each status has a subclass.
class Net::HTTPResponse
  include Net::HTTPHeader

  # Decompresses what is appended to it, a piece at a time.
  class Inflater
    attr_reader :bytes_inflated

    def initialize(destination)
      @destination = destination
      @stream = Zlib::Inflate.new(32 + Zlib::MAX_WBITS)
      @bytes_inflated = 0
    end

    def <<(piece) = @stream.finished? || @stream.inflate(piece) { |text| pass(text) }
    def finish = @stream.total_in.zero? || @stream.finished? || pass(@stream.finish)

    private

    def pass(text)
      @bytes_inflated += text.bytesize
      @destination << text unless text.empty?
    end
  end

  class << self
    def body_permitted? = self::HAS_BODY
    def exception_type = self::EXCEPTION_TYPE

    def read_new(socket)
      line = socket.readline
      status = %r{\AHTTP(?:/(\d+\.\d+))?\s+(\d{3})(?:\s+(.*))?\z}i.match(line)
      raise Net::HTTPBadResponse, "wrong status line: #{line.dump}" unless status
      response_class(status[2]).new(*status.captures).tap do |response|
        each_response_header(socket) { |name, value| response.add_field(name, value) }
      end
    end

    private

    def response_class(code) = CODE_TO_OBJ[code] || CODE_CLASS_TO_OBJ[code[0]] || Net::HTTPUnknownResponse

    def each_response_header(socket, &)
      fields = []
      until (line = next_line(socket)).empty?
        next (fields.last[1] << " " << line.strip).lstrip! if line.start_with?(" ", "\t") && fields.any?

        fields << line.split(":", 2).map(&:strip)
        raise Net::HTTPBadResponse, "wrong header line format" if fields.last.size < 2
      end
      fields.each(&)
    end

    def next_line(socket)
      socket.readline.rstrip
    rescue EOFError
      "" # some servers close the connection in place of the empty line
    end
  end

  attr_reader :http_version, :code, :message, :uri, :body_encoding
  attr_writer :body
  attr_accessor :decode_content, :ignore_eof
  alias msg message

  def initialize(http_version, code, message)
    @http_version, @code, @message = http_version, code, message
    initialize_http_header(nil)
    @body = @uri = nil
    @read = @decode_content = @body_encoding = @ignore_eof = false
  end

  def inspect = "#<#{self.class} #{code} #{message} readbody=#{@read == true}>"
  def code_type = self.class
  def error_type = self.class::EXCEPTION_TYPE
  def error! = raise(error_type.new([code, *message&.dump].join(" "), self))
  def value = (error! unless is_a?(Net::HTTPSuccess))
  def body = read_body
  alias entity body

  %i[response header read_header].each do |name|
    define_method(name) { tap { warn "Net::HTTPResponse##{name} is obsolete", uplevel: 3 if $VERBOSE } }
  end

  def uri=(uri)
    @uri = uri&.dup
  end

  def body_encoding=(choice)
    @body_encoding = choice.is_a?(String) ? Encoding.find(choice) : choice
  end

  # Lets a block stream the body, and reads what it leaves.
  def reading_body(socket, allowed)
    @socket = socket
    @body_exist = allowed && self.class.body_permitted?
    yield
    body
  ensure
    @socket = nil
  end

  def read_body(destination = nil, &block)
    raise IOError, "#{self.class}#read_body called twice" if @read && (destination || block)
    raise ArgumentError, "both arg and block given for HTTP method" if destination && block
    return @body if @read || (@body && !@socket)
    raise IOError, "attempt to read body out of block" if !@socket || @socket.closed?

    destination = block ? Net::ReadAdapter.new(block) : destination || "".b
    read_body_0(destination) if @body_exist
    @read = true
    @body = (destination if @body_exist)
    encoding = body_encoding == true ? declared_encoding : body_encoding if @body.is_a?(String)
    encoding ? @body.force_encoding(encoding) : @body
  end

  private

  def read_body_0(destination)
    coding = self["Content-Encoding"]&.downcase if decode_content && !key?("Content-Range")
    delete("Content-Encoding") if %w[gzip x-gzip deflate identity none].include?(coding)
    return transfer(destination) unless %w[gzip x-gzip deflate].include?(coding)

    inflater = Inflater.new(destination)
    transfer(inflater)
    inflater.finish
    self.content_length = inflater.bytes_inflated if content_length
  end

  def transfer(destination)
    return read_chunked(destination) if chunked?

    size = content_length || range_length
    size ? @socket.read(size, destination, ignore_eof) : @socket.read_all(destination)
  end

  def read_chunked(destination)
    loop do
      line = @socket.readline
      size = line[/\h+/]&.hex or raise Net::HTTPBadResponse, "wrong chunk size line: #{line}"
      break if size.zero?

      @socket.read(size, destination)
      @socket.read(2)
    end
    nil until @socket.readline.empty? # trailers
  end

  # From the Content-Type field, or else a byte order mark, an XML declaration or an HTML meta element.
  def declared_encoding
    start = @body.byteslice(0, 1024).b
    marks = { "UTF-8" => "\xEF\xBB\xBF".b, "UTF-16BE" => "\xFE\xFF".b, "UTF-16LE" => "\xFF\xFE".b }
    name = type_params["charset"]&.delete('"') || marks.keys.find { |marked| start.start_with?(marks[marked]) }
    name ||= case content_type&.downcase
             when %r{\Atext/xml|\Aapplication/(?:.+\+)?xml} then start[/\A<\?xml[^>]*\sencoding\s*=\s*["']([\w-]+)/, 1] || "UTF-8"
             when "text/html" then start.gsub(/<!--.*?-->/m, "")[/<meta\s[^>]*charset\s*=\s*["']?([\w-]+)/i, 1]
             end
    Encoding.find(name) if name
  rescue ArgumentError
    nil # the server names an encoding that Ruby lacks
  end
end
