# frozen_string_literal: true

# Lets the argument of a switch be declared a Time.

require "optparse"
require "time"

OptionParser.accept(Time) do |text|
  Time.parse(text)
rescue ArgumentError
  raise OptionParser::InvalidArgument, text
end
