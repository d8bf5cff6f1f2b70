# frozen_string_literal: true

# A part of the uri library, which is loaded whole.
require "uri"
