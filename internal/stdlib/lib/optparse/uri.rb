# frozen_string_literal: true

# Lets the argument of a switch be declared a URI.

require "optparse"
require "uri"

OptionParser.accept(URI) do |text|
  URI.parse(text)
rescue URI::InvalidURIError
  raise OptionParser::InvalidArgument, text
end
