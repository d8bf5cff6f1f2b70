# frozen_string_literal: true

require "garv/escape"

class ERB
  # Escaping for HTML.
  module Escape
    def html_escape(value) = EscapeHTML.call(value.to_s)
    module_function :html_escape
  end
end
