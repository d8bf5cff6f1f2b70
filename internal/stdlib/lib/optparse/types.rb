# frozen_string_literal: true

# The types that an argument of a switch may be declared to have.
class OptionParser
  digits = '\d+(?:_\d+)*'
  prefixed = '0(?:[0-7]+(?:_[0-7]+)*|b[01]+(?:_[01]+)*|x\h+(?:_\h+)*)?'
  fraction = "(?:#{digits}(?:\\.(?:#{digits})?)?|\\.#{digits})(?:e[-+]?#{digits})?"
  signed = ->(source) { Regexp.new("\\A[-+]?(?:#{source})\\z", Regexp::IGNORECASE) }
  integer = ->(text, base = 0) { Integer(text, base, exception: false) or raise InvalidArgument, text }
  number = ->(text) { text.match?(/\A[^x]*[.e]/i) ? text.to_f : integer.call(text) }

  DecimalInteger = signed.call(digits)
  OctalInteger = signed.call("[0-7]+(?:_[0-7]+)*|#{prefixed}")
  DecimalNumeric = signed.call(fraction)

  # For a class to include, so that it can name these types.
  module Acceptables
    %i[DecimalInteger OctalInteger DecimalNumeric].each { const_set(it, OptionParser.const_get(it)) }
  end

  accept(Object) { |text| text.nil? || text }
  accept(NilClass) { |text| text }
  accept(String, /.+/m)
  accept(Integer, signed.call("#{prefixed}|#{digits}")) { integer.call(it) }
  accept(Float, signed.call(fraction), &:to_f)
  accept(Numeric, signed.call("#{prefixed}|#{fraction}(?:/#{fraction})?")) do |text|
    text.include?("/") ? Rational(*text.split("/").map(&:to_r)) : number.call(text)
  end
  accept(DecimalInteger) { integer.call(it, 10) }
  accept(OctalInteger) { integer.call(it, 8) }
  accept(DecimalNumeric) { number.call(it) }
  accept(Array) { |text| text.split(",").map { it unless it.empty? } }

  truths = CompletingHash["yes", true, "true", true, "+", true, "no", false, "false", false, "-", false, "nil", false]
  accept(TrueClass, truths) { |_text, truth = true| truth }
  accept(FalseClass, truths) { |_text, truth = false| truth }

  accept(Regexp) do |text|
    source, flags = text.match(%r{\A/(.*)/([a-z]*)\z}m)&.captures
    Regexp.new(source || text, flags.to_s.delete("^imx"))
  end
end
