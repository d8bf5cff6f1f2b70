# frozen_string_literal: true

# A part of the openssl library, which is loaded whole.
require "openssl"
