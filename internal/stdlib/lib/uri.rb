# frozen_string_literal: true

require "uri/common"
require "uri/generic"
%w[file ftp http https ldap ldaps mailto ws wss].each { |scheme| require "uri/#{scheme}" }
