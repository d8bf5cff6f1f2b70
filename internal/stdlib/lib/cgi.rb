# frozen_string_literal: true

# Of CGI, Ruby 4.0 keeps only the escaping.
require "cgi/escape"
