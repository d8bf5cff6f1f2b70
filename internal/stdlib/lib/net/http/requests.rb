# frozen_string_literal: true

%w[Get Head Post Put Patch Delete Options Trace Propfind Proppatch Mkcol Copy Move Lock Unlock].each do |name|
  kind = Net::HTTP.const_set(name, Class.new(Net::HTTPRequest))
  kind.const_set(:METHOD, name.upcase)
  kind.const_set(:REQUEST_HAS_BODY, !%w[Get Head Delete Options Trace Copy Move].include?(name))
  kind.const_set(:RESPONSE_HAS_BODY, name != "Head")
end
