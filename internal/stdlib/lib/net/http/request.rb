# frozen_string_literal: true

# A request whose class says what its method is.
class Net::HTTPRequest < Net::HTTPGenericRequest
  def initialize(target, fields = nil)
    super(self.class::METHOD, self.class::REQUEST_HAS_BODY, self.class::RESPONSE_HAS_BODY, target, fields)
  end
end
