# frozen_string_literal: true

# Base64 in its three usual forms.
module Base64
  VERSION = "0.3.0"

  module_function

  def encode64(bytes) = [bytes].pack("m")
  def decode64(text) = text.unpack1("m")
  def strict_encode64(bytes) = [bytes].pack("m0")
  def strict_decode64(text) = text.unpack1("m0")
  def urlsafe_encode64(bytes, padding: true) = [bytes].pack("m0").tr("+/", "-_").delete(padding ? "" : "=")
  def urlsafe_decode64(text) = (text.end_with?("=") ? text : text + ("=" * (-text.size % 4))).tr("-_", "+/").unpack1("m0")
end
