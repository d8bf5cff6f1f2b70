# frozen_string_literal: true

require "rbconfig"

# The sizes and limits of C's types on this platform, which Array#pack follows.
module RbConfig
  word = [0].pack("l!").bytesize
  fixed = [8, 16, 32, 64].flat_map { |bits| [["int#{bits}_t", bits / 8], ["uint#{bits}_t", bits / 8]] }.to_h
  words = ["long", "void*", "size_t", "ssize_t", "ptrdiff_t", "intptr_t", "uintptr_t"].to_h { [it, word] }
  SIZEOF = { "char" => 1, "short" => 2, "int" => 4, "long long" => 8, "float" => 4, "double" => 8, "time_t" => 8, "off_t" => 8 }
           .merge(fixed, words).freeze

  widths = { "CHAR" => 1, "SHRT" => 2, "INT" => 4, "LONG" => word, "LLONG" => 8, "INT8" => 1, "INT16" => 2, "INT32" => 4, "INT64" => 8 }
  LIMITS = widths.merge("INTPTR" => word).each_with_object({}) do |(name, bytes), limits|
    half = 1 << ((8 * bytes) - 1)
    limits.update("#{name}_MIN" => -half, "#{name}_MAX" => half - 1, "U#{name}_MAX" => (2 * half) - 1)
  end.merge("FIXNUM_MIN" => -(1 << 62), "FIXNUM_MAX" => (1 << 62) - 1, "SIZE_MAX" => (1 << (8 * word)) - 1,
            "SSIZE_MAX" => (1 << ((8 * word) - 1)) - 1).freeze
end
