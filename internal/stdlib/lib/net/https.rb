# frozen_string_literal: true

# The old name for net/http with TLS.
require "net/http"
require "openssl"
