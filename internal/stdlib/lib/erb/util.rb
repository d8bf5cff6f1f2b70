# frozen_string_literal: true

require "cgi/escape"
require "erb/escape"

class ERB
  # Helpers for templates.
  module Util
    include Escape

    def url_encode(value) = value.to_s.b.gsub(/[^\w.~-]/n) { |byte| format("%%%02X", byte.ord) }.force_encoding(value.to_s.encoding)
    alias h html_escape
    alias u url_encode
    module_function :html_escape, :h, :url_encode, :u
  end
end
