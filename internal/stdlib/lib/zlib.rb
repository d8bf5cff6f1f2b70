# frozen_string_literal: true

# The zlib and gzip formats, around raw deflate streams in Go.
module Zlib
  VERSION = "3.2.3"
  ZLIB_VERSION = "1.3.1"
  NO_COMPRESSION, BEST_SPEED, BEST_COMPRESSION, DEFAULT_COMPRESSION = 0, 1, 9, -1
  DEFAULT_STRATEGY, FILTERED, HUFFMAN_ONLY, RLE, FIXED = *0..4
  NO_FLUSH, SYNC_FLUSH, FULL_FLUSH, FINISH = 0, 2, 3, 4
  MAX_WBITS, DEF_MEM_LEVEL, MAX_MEM_LEVEL = 15, 8, 9
  BINARY, ASCII, TEXT, UNKNOWN = 0, 1, 1, 2
  OS_MSDOS, OS_UNIX, OS_CODE, OS_UNKNOWN = 0, 3, 3, 255
  %i[StreamEnd NeedDict StreamError MemError BufError VersionError InProgressError].each { |name| const_set(name, Class.new(Error)) }
  private_constant :Codec

  module_function

  def zlib_version = ZLIB_VERSION.dup
  def crc_table = Array.new(256) { |byte| Zlib.crc32(byte.chr, -1) ^ 0xffffffff }
  def crc32(text = nil, sum = nil) = Zlib.__send__(:checksum, :update_crc32, text, sum, 0)
  def adler32(text = nil, sum = nil) = Zlib.__send__(:checksum, :update_adler32, text, sum, 1)
  def deflate(...) = Deflate.deflate(...)
  def inflate(...) = Inflate.inflate(...)
  def gzip(text, level: nil, strategy: nil) = Deflate.new(level, MAX_WBITS + 16, nil, strategy).deflate(text, FINISH)
  def gunzip(bytes) = GzipReader.new(StringIO.new(bytes)).read.b

  private_class_method def self.checksum(update, text, sum, initial)
    raise RangeError, "bignum too big to convert into 'unsigned long'" if sum.is_a?(Integer) && sum.bit_length > 64

    text.nil? ? initial : __send__(update, text.is_a?(IO) ? text.read : text, sum || initial)
  end

  # What Deflate and Inflate share: output waits in a buffer until it is asked for.
  class ZStream
    CHUNK = 16_384
    private_constant :CHUNK
    attr_reader :total_in, :total_out

    def reset
      @output, @input, @dictionary = "".b, "".b, nil
      @total_in = @total_out = @size = 0
      @codec = @sum = @finished = nil
    end

    def adler = @sum || 1
    def avail_in = @input.bytesize
    def avail_out = 0
    def data_type = BINARY
    def finished? = ready && !!@finished
    alias stream_end? finished?
    def closed? = !!@closed
    alias ended? closed?
    def close = ready && (@closed = true) && nil
    alias end close
    def flush_next_in = @input.slice!(0..)
    def flush_next_out = block_given? ? yield(@output.slice!(0..)) && nil : @output.slice!(0..)

    private

    def ready = !@closed || raise(Error, "stream is not ready")
    def trailer = { zlib: [adler].pack("N"), gzip: [@sum || 0, @size].pack("VV"), raw: "" }[@format]

    def account(plain)
      @sum = @format == :gzip ? Zlib.crc32(plain, @sum) : Zlib.adler32(plain, @sum)
      @size += plain.bytesize
    end

    def produce(bytes)
      @output << bytes
      @total_out += bytes.bytesize
    end

    def deliver(&block)
      return flush_next_out unless block

      yield @output.slice!(0, CHUNK) while @output.bytesize >= CHUNK
      flush_next_out(&block) if @finished
    end
  end

  class Deflate < ZStream
    def self.deflate(text, level = nil, &) = new(level).deflate(text, FINISH, &)

    def initialize(level = nil, bits = nil, _memory = nil, _strategy = nil)
      super()
      raise StreamError, "stream error" unless level.nil? || level.between?(-1, 9)

      @level = level.nil? || level.negative? ? 6 : level
      @format = bits&.negative? ? :raw : (bits.to_i > MAX_WBITS ? :gzip : :zlib)
      reset
    end

    def <<(text) = tap { run(text, NO_FLUSH) }
    def deflate(text, flush = NO_FLUSH, &) = run(text || "", text ? flush : FINISH).then { deliver(&) }
    def flush(flush = SYNC_FLUSH, &) = deflate("", flush, &)
    def finish(&) = deflate(nil, &)
    def set_dictionary(text) = @dictionary = text

    def params(level, _strategy)
      run("", SYNC_FLUSH) if @codec
      @level = level.nil? || level.negative? ? 6 : level
      @codec &&= Codec.new(@level, "")
      nil
    end

    private

    def run(text, flush)
      return text.empty? || raise(StreamError, "stream error") if finished?

      produce(header) unless @codec
      produce((@codec ||= Codec.new(@level, @dictionary || "")).deflate(text, flush))
      account(text)
      @total_in = @size
      produce(trailer) if (@finished = flush == FINISH)
    end

    def header
      return "" if @format == :raw
      return [0x1f, 0x8b, 8, 0, 0, { 1 => 4, 9 => 2 }.fetch(@level, 0), OS_CODE].pack("C4VCC") if @format == :gzip

      word = 0x7800 | ([1, 5, 6].count { |step| @level > step } << 6) | (@dictionary ? 0x20 : 0)
      [word + 31 - (word % 31)].pack("n") + (@dictionary ? [Zlib.adler32(@dictionary)].pack("N") : "")
    end
  end

  class Inflate < ZStream
    def self.inflate(bytes, &block)
      stream = new << bytes
      stream.finished? ? stream.__send__(:deliver, &block) : raise(BufError, "buffer error")
    end

    def initialize(bits = nil)
      super()
      @bits = bits || MAX_WBITS
      @dictionaries = {}
      reset
    end

    def reset = (@body_done = nil) || super
    def add_dictionary(text) = (@dictionaries[Zlib.adler32(text)] = text) && nil
    def finish(&) = inflate(nil, &)

    # What follows the end of the stream is passed through.
    def <<(bytes)
      run(bytes)
      @output << flush_next_in if @finished && @passing
      @passing = @finished
      self
    end

    def inflate(bytes, buffer: nil, &)
      run(bytes)
      raise BufError, "buffer error" if bytes.nil? && !@finished && @total_in.positive?

      @output << flush_next_in if bytes.nil?
      result = deliver(&)
      buffer && result ? buffer.replace(result) : result
    end

    def set_dictionary(text)
      add_dictionary(@dictionary = text)
      run("")
      text
    end

    private

    def take(count) = @input.slice!(0, count).tap { @total_in += count }

    def run(bytes)
      @input << String.new(bytes).b if bytes
      return if finished? || !(@codec ||= start)

      unless @body_done
        plain, rest = @codec.inflate(@input)
        @total_in += @input.bytesize - rest.to_s.bytesize
        @input, @body_done = rest || "".b, rest
        account(plain)
        produce(plain)
      end
      return unless @body_done && @input.bytesize >= trailer.bytesize

      @finished = take(trailer.bytesize) == trailer or raise DataError, "incorrect data check"
    end

    # Reads the header, if all of it has come.
    def start
      return (@format = :raw) && Codec.new(nil, @dictionary || "") if @bits.negative?
      return if @input.bytesize < 2

      @format = @bits > MAX_WBITS && @input.start_with?("\x1f\x8b".b) ? :gzip : :zlib
      if @format == :gzip
        header = GzipFile.read_header(@input)
        return header && take(header[:size]) && Codec.new(nil, "")
      end
      word, id = @input.unpack("nN")
      raise DataError, "incorrect header check" unless (word % 31).zero? && !@bits.between?(16, 31)
      raise DataError, "unknown compression method" unless word[8, 4] == 8
      return take(2) && Codec.new(nil, "") if word.nobits?(0x20)

      id && Codec.new(nil, @dictionaries.fetch(id) { raise NeedDict, "need dictionary" }).tap { take(6) }
    end
  end
end

require "zlib/gzip"
