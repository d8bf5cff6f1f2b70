# frozen_string_literal: true

# Compression in the zlib and gzip formats, and their checksums.
module Zlib
  VERSION = "3.2.3"
  ZLIB_VERSION = "1.3.2"
  NO_COMPRESSION, BEST_SPEED, BEST_COMPRESSION, DEFAULT_COMPRESSION = 0, 1, 9, -1
  DEFAULT_STRATEGY, FILTERED, HUFFMAN_ONLY, RLE, FIXED = *0..4
  NO_FLUSH, SYNC_FLUSH, FULL_FLUSH, FINISH = 0, 2, 3, 4
  MAX_WBITS, DEF_MEM_LEVEL, MAX_MEM_LEVEL = 15, 8, 9
  BINARY, ASCII, TEXT, UNKNOWN = 0, 1, 1, 2
  %w[MSDOS AMIGA VMS UNIX VMCMS ATARI OS2 MACOS ZSYSTEM CPM TOPS20 WIN32 QDOS RISCOS].each_with_index do |name, code|
    const_set(:"OS_#{name}", code)
  end
  OS_CODE = OS_UNIX
  OS_UNKNOWN = 255
  %i[StreamEnd NeedDict MemError BufError VersionError InProgressError].each { |name| const_set(name, Class.new(Error)) }

  # What a block is given at a time, and what is expanded at a time otherwise.
  CHUNK = 16 << 10
  STRIDE = 256 << 10
  private_constant :CHUNK, :STRIDE, :Compressor, :Expander

  # Ruby's implicit conversions, with its messages.
  module Convert
    def self.string(value) = value.is_a?(String) ? value : "".b.replace(value)
    def self.integer(value) = value.is_a?(Integer) ? value : [value].pack("q").unpack1("q")
  end
  private_constant :Convert

  module_function

  def zlib_version = ZLIB_VERSION.dup
  def crc_table = Array.new(256) { |byte| Zlib.crc32(byte.chr, -1) ^ 0xffffffff }
  def crc32(text = nil, sum = nil) = Zlib.__send__(:checksum, :update_crc32, text, sum, 0)
  def adler32(text = nil, sum = nil) = Zlib.__send__(:checksum, :update_adler32, text, sum, 1)
  def deflate(text, level = nil, &) = Deflate.deflate(text, level, &)
  def inflate(bytes, &) = Inflate.inflate(bytes, &)

  # Returns the checksum of two texts joined, given that of each and the size of the second.
  def adler32_combine(first, second, size)
    first, second, size = [first, second, size].map { Convert.integer(it) }
    low = first[0, 16] + second[0, 16] - 1
    high = first[16, 16] + second[16, 16] + (size * (first[0, 16] - 1))
    ((high % 65_521) << 16) | (low % 65_521)
  end

  # A CRC is a polynomial, lowest power first. Each byte that follows multiplies it by x ** 8.
  def crc32_combine(first, second, size)
    first, second, size = [first, second, size].map { Convert.integer(it) }
    factor = 1 << 23
    size.bit_length.times do |bit|
      first = Zlib.__send__(:crc_product, first[0, 32], factor) if size[bit] == 1
      factor = Zlib.__send__(:crc_product, factor, factor)
    end
    (first ^ second)[0, 32]
  end

  class << self
    private

    def crc_product(left, right)
      31.downto(0).reduce(0) do |sum, bit|
        term = right * left[bit]
        right = (right >> 1) ^ (0xedb88320 * right[0])
        sum ^ term
      end
    end

    def checksum(update, text, sum, initial)
      raise RangeError, "bignum too big to convert into 'unsigned long'" if sum.is_a?(Integer) && sum.bit_length > 64
      return initial if text.nil?

      sum = sum.is_a?(Integer) ? sum[0, 32] : sum || initial
      return __send__(update, text, sum) unless text.is_a?(IO)

      while (piece = text.read(STRIDE))
        sum = __send__(update, piece, sum)
      end
      sum
    end
  end
end

require "zlib/streams"
require "zlib/gzip"
