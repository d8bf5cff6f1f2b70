# frozen_string_literal: true

# The parts of StringScanner that are built on those in Go.
class StringScanner
  Version = "3.1.6"
  Id = "$Id$"

  def self.must_C_version = self

  def captures = size && (1...size).map { |i| self[i] }
  def values_at(*keys) = size && keys.map { |key| self[key] }

  def concat(more)
    string << (String.try_convert(more) || String.new(more))
    self
  end
  alias << concat

  def inspect
    return "#<#{self.class} (uninitialized)>" unless ready?
    return "#<#{self.class} fin>" if eos?

    after = (peek(5).b + (rest_size > 5 ? "..." : "")).dump
    before = "#{((pos > 5 ? "..." : "") + string.byteslice([pos - 5, 0].max...pos).b).dump} " if pos.positive?
    "#<#{self.class} #{pos}/#{string.bytesize} #{before}@ #{after}>"
  end
end

ScanError = StringScanner::Error unless defined?(ScanError)
