# frozen_string_literal: true

# A class for each status.
module Net
  class HTTPResponse
    HAS_BODY = true
    EXCEPTION_TYPE = HTTPError
    CODE_CLASS_TO_OBJ = {}
    CODE_TO_OBJ = {}
  end

  class HTTPUnknownResponse < HTTPResponse; end

  # Each family's statuses count up from its hundred, or from a number in the list.
  {
    Information: [HTTPError, "Continue SwitchProtocol Processing EarlyHints"],
    Success: [HTTPError, <<~NAMES],
      OK Created Accepted NonAuthoritativeInformation NoContent ResetContent PartialContent MultiStatus AlreadyReported 226 IMUsed
    NAMES
    Redirection: [HTTPRetriableError, <<~NAMES],
      MultipleChoices MovedPermanently Found SeeOther NotModified UseProxy 307 TemporaryRedirect PermanentRedirect
    NAMES
    ClientError: [HTTPClientException, <<~NAMES],
      BadRequest Unauthorized PaymentRequired Forbidden NotFound MethodNotAllowed NotAcceptable ProxyAuthenticationRequired
      RequestTimeout Conflict Gone LengthRequired PreconditionFailed PayloadTooLarge URITooLong UnsupportedMediaType
      RangeNotSatisfiable ExpectationFailed 421 MisdirectedRequest UnprocessableEntity Locked FailedDependency 426 UpgradeRequired
      428 PreconditionRequired TooManyRequests 431 RequestHeaderFieldsTooLarge 451 UnavailableForLegalReasons
    NAMES
    ServerError: [HTTPFatalError, <<~NAMES]
      InternalServerError NotImplemented BadGateway ServiceUnavailable GatewayTimeout VersionNotSupported VariantAlsoNegotiates
      InsufficientStorage LoopDetected 510 NotExtended NetworkAuthenticationRequired
    NAMES
  }.each.with_index(1) do |(title, (error, names)), hundred|
    family = HTTPResponse::CODE_CLASS_TO_OBJ[hundred.to_s] = const_set(:"HTTP#{title}", Class.new(HTTPResponse))
    family.const_set(:EXCEPTION_TYPE, error)
    family.const_set(:HAS_BODY, hundred > 1)
    names.split.inject(hundred * 100) do |code, name|
      next name.to_i if name.match?(/\A\d/)

      status = HTTPResponse::CODE_TO_OBJ[code.to_s] = const_set(:"HTTP#{name}", Class.new(family))
      status.const_set(:HAS_BODY, hundred > 1 && ![204, 205, 304, 305].include?(code))
      code + 1
    end
  end

  HTTPMultipleChoice = HTTPMultipleChoices
  HTTPMovedTemporarily = HTTPFound
  HTTPRequestTimeOut = HTTPRequestTimeout
  HTTPRequestEntityTooLarge = HTTPPayloadTooLarge
  HTTPRequestURITooLong = HTTPRequestURITooLarge = HTTPURITooLong
  HTTPRequestedRangeNotSatisfiable = HTTPRangeNotSatisfiable
  HTTPGatewayTimeOut = HTTPGatewayTimeout
end
