# frozen_string_literal: true

module OpenSSL
  VERSION = "4.0.2"
end
