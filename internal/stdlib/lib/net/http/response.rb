# frozen_string_literal: true

autoload :Zlib, "zlib"

# Responses, with a class for each status.
module Net
  class HTTPBadResponse < StandardError; end
  class HTTPHeaderSyntaxError < StandardError; end

  module HTTPExceptions
    attr_reader :response

    def initialize(message, response)
      super(message)
      @response = response
    end
  end

  class HTTPError < ProtocolError; include HTTPExceptions; end
  class HTTPRetriableError < ProtoRetriableError; include HTTPExceptions; end
  class HTTPClientException < ProtoServerError; include HTTPExceptions; end
  class HTTPFatalError < ProtoFatalError; include HTTPExceptions; end

  class HTTPResponse
    include HTTPHeader

    EXCEPTION_TYPE = HTTPError
    CODE_CLASS_TO_OBJ = {}
    CODE_TO_OBJ = {}

    class << self
      def body_permitted? = !(self <= HTTPInformation || self <= HTTPNoContent || self <= HTTPResetContent || self <= HTTPNotModified)

      # Reads the head of the next final response.
      def read_new(socket)
        loop do
          line = socket.readline
          status = %r{\AHTTP(?:/(\d+\.\d+))?\s+(\d{3})(?:\s+(.*))?\z}i.match(line) or
            raise HTTPBadResponse, "wrong status line: #{line.dump}"
          response = (CODE_TO_OBJ[status[2]] || CODE_CLASS_TO_OBJ[status[2][0]] || HTTPUnknownResponse).new(*status.captures)
          read_fields(socket).each { |name, value| response.add_field(name, value) }
          return response unless response.is_a?(HTTPInformation) && response.code != "101"
        end
      end

      private

      def read_fields(socket)
        fields = []
        until (line = socket.readline).empty?
          next fields.last[1] << " " << line.strip if line.start_with?(" ", "\t") && fields.any?

          fields << line.split(":", 2).map(&:strip)
          raise HTTPBadResponse, "wrong header line format" if fields.last.size < 2
        end
        fields
      end
    end

    attr_reader :http_version, :code, :message
    attr_writer :body
    attr_accessor :uri
    alias msg message

    def initialize(http_version, code, message)
      @http_version = http_version
      @code = code
      @message = message
      initialize_http_header(nil)
    end

    def inspect = "#<#{self.class} #{code} #{message} readbody=#{@read == true}>"
    def code_type = self.class
    def error_type = self.class::EXCEPTION_TYPE
    def error! = raise(error_type.new([code, *message&.dump].join(" "), self))
    def value = (error! unless is_a?(HTTPSuccess))
    def body = read_body
    alias entity body

    def read_body(destination = nil, &block)
      raise IOError, "#{self.class}#read_body called twice" if @read && (destination || block)
      return @body unless @socket

      socket = @socket
      @socket = nil
      @read = true
      return unless @has_body

      @body = destination || "".b unless block
      decoded(socket, &block || @body.method(:<<))
      @body
    end

    # Lets a block stream the body, and reads what it leaves.
    def receive(socket, request)
      @socket = socket
      @uri = request.uri
      @has_body = request.response_body_permitted? && self.class.body_permitted?
      @decode = request.decode_content && !key?("Content-Range")
      yield self if block_given?
      read_body
    ensure
      @socket = nil
    end

    private

    def decoded(socket, &)
      return pieces(socket, &) unless @decode && %w[gzip x-gzip deflate].include?(self["Content-Encoding"]&.downcase)

      delete("Content-Encoding")
      inflater = Zlib::Inflate.new(32 + Zlib::MAX_WBITS)
      size = 0
      pieces(socket) { |piece| yield inflater.inflate(piece).tap { |text| size += text.bytesize } }
      yield inflater.finish.tap { |text| size += text.bytesize } if inflater.total_in.positive?
      self.content_length = size if content_length
    end

    def pieces(socket, &)
      return socket.each_piece(content_length, &) unless chunked?

      loop do
        line = socket.readline
        size = line[/\h+/]&.hex or raise HTTPBadResponse, "wrong chunk size line: #{line}"
        break if size.zero?

        socket.each_piece(size, &)
        socket.readline
      end
      nil until socket.readline.empty? # trailers
    end
  end

  class HTTPUnknownResponse < HTTPResponse; end

  # Each family's statuses count up from its hundred; - is a number with no class.
  {
    Information: [HTTPError, "Continue SwitchProtocol Processing EarlyHints"],
    Success: [HTTPError, <<~NAMES],
      OK Created Accepted NonAuthoritativeInformation NoContent ResetContent PartialContent MultiStatus AlreadyReported
    NAMES
    Redirection: [HTTPRetriableError, <<~NAMES],
      MultipleChoices MovedPermanently Found SeeOther NotModified UseProxy - TemporaryRedirect PermanentRedirect
    NAMES
    ClientError: [HTTPClientException, <<~NAMES],
      BadRequest Unauthorized PaymentRequired Forbidden NotFound MethodNotAllowed NotAcceptable ProxyAuthenticationRequired
      RequestTimeout Conflict Gone LengthRequired PreconditionFailed PayloadTooLarge URITooLong UnsupportedMediaType
      RangeNotSatisfiable ExpectationFailed - - - MisdirectedRequest UnprocessableEntity Locked FailedDependency - UpgradeRequired -
      PreconditionRequired TooManyRequests - RequestHeaderFieldsTooLarge
    NAMES
    ServerError: [HTTPFatalError, <<~NAMES]
      InternalServerError NotImplemented BadGateway ServiceUnavailable GatewayTimeout VersionNotSupported VariantAlsoNegotiates
      InsufficientStorage LoopDetected - NotExtended NetworkAuthenticationRequired
    NAMES
  }.each.with_index(1) do |(title, (error, names)), hundred|
    family = HTTPResponse::CODE_CLASS_TO_OBJ[hundred.to_s] = const_set(:"HTTP#{title}", Class.new(HTTPResponse))
    family.const_set(:EXCEPTION_TYPE, error)
    names.split.each.with_index(hundred * 100) do |name, code|
      HTTPResponse::CODE_TO_OBJ[code.to_s] = const_set(:"HTTP#{name}", Class.new(family)) unless name == "-"
    end
  end
  HTTPMovedTemporarily = HTTPFound
  HTTPRequestTimeOut = HTTPRequestTimeout
  HTTPGatewayTimeOut = HTTPGatewayTimeout
end
