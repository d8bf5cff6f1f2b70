# frozen_string_literal: true

# Lets the argument of a switch be declared a Date.

require "optparse"
require "date"

[Date, DateTime].each do |type|
  OptionParser.accept(type) do |text|
    type.parse(text)
  rescue ArgumentError
    raise OptionParser::InvalidArgument, text
  end
end
