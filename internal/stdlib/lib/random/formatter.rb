# frozen_string_literal: true

class Random
  # Random text, for any generator that has bytes.
  module Formatter
    ALPHANUMERIC = [*"A".."Z", *"a".."z", *"0".."9"].map(&:freeze).freeze

    def random_bytes(count = nil) = gen_random(count ? count.to_int : 16)
    def hex(count = nil) = random_bytes(count).unpack1("H*")
    def base64(count = nil) = [random_bytes(count)].pack("m0")
    def urlsafe_base64(count = nil, padding = false) = base64(count).tr("+/", "-_").delete(padding ? "" : "=")
    def alphanumeric(count = nil, chars: ALPHANUMERIC) = choose(chars, count || 16)
    def uuid = spell_uuid(random_bytes(16), 4)
    alias uuid_v4 uuid

    def uuid_v7(extra_timestamp_bits: 0)
      extra = Integer(extra_timestamp_bits)
      raise ArgumentError, "extra_timestamp_bits must be in 0..12" unless extra.between?(0, 12)

      millis, nanos = Process.clock_gettime(Process::CLOCK_REALTIME, :nanosecond).divmod(1_000_000)
      fine = (((nanos << extra) / 1_000_000) << (12 - extra)) | (random_bytes(2).unpack1("n") >> (4 + extra))
      spell_uuid([(millis << 16) | fine].pack("Q>") + random_bytes(8), 7)
    end

    private

    def gen_random(count) = bytes(count)

    def spell_uuid(bytes, version)
      bytes.setbyte(6, (bytes.getbyte(6) & 0x0f) | (version << 4))
      bytes.setbyte(8, (bytes.getbyte(8) & 0x3f) | 0x80)
      bytes.unpack("H8H4H4H4H12").join("-")
    end

    # Each draw of up to 32 bits gives several characters, as in CRuby, so that a seed gives the same text.
    def choose(chars, count)
      return chars.join * count if chars.size < 2

      batch = (1..32).take_while { |n| chars.size**n <= 1 << 32 }.last
      (0...count).step(batch).flat_map do |done|
        digits = random_number(chars.size**batch).digits(chars.size)
        Array.new([batch, count - done].min) { |i| chars[digits[i] || 0] }
      end.join
    end
  end
end
