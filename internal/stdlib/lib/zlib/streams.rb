# frozen_string_literal: true

module Zlib
  # What Deflate and Inflate share: output waits in a buffer until it is asked for.
  class ZStream
    def reset
      ready
      @codec = @dictionary = nil
      @output = "".b
      @total_out = 0
      nil
    end

    def data_type = ready && BINARY
    def avail_in = ready && 0
    def flush_next_in = "".b
    def total_in = codec.total_in
    def total_out = ready && @total_out
    def adler = codec.sum
    def finished? = codec.finished?
    alias stream_end? finished?
    def closed? = !!@closed
    alias ended? closed?
    def finish(&) = process(nil, FINISH, &)

    # The buffer grows as needed, so room that is asked for is always there.
    def avail_out = ready && (@avail_out || 0)

    def avail_out=(size)
      @avail_out = ready && Convert.integer(size)
    end

    def close
      reset
      @closed = true
      nil
    end
    alias end close

    def flush_next_out
      output = ready && @output
      @output = "".b
      return output unless block_given?

      yield output
      nil
    end

    private

    def ready = !@closed || raise(Error, "stream is not ready")
    def codec = ready && (@codec ||= new_codec)

    def produce(bytes)
      @total_out += bytes.bytesize
      @output.empty? ? @output = bytes : @output << bytes
    end

    # Advances the stream, and returns its output. A block gets that in whole chunks, and the remainder at the end.
    def process(input, flush, &block)
      exclusively { advance(input, flush, &block) }
      flush_next_out(&block) if block.nil? || finished?
    end

    def exclusively(&) = (@lock ||= Thread::Mutex.new).synchronize(&)

    def yield_chunks
      while @output.bytesize >= CHUNK
        chunk = @output.byteslice(0, CHUNK)
        @output = @output.byteslice(CHUNK..)
        yield chunk
      end
    end
  end

  class Deflate < ZStream
    def self.deflate(text, level = nil, &)
      text = Convert.string(text)
      block_given? ? Deflate.new(level).deflate(text, FINISH, &) : Compressor.new(level, nil, nil, nil).write(text, FINISH)
    end

    def initialize(level = nil, bits = nil, memory = nil, strategy = nil)
      super()
      @level, @bits, @memory, @strategy = level, bits, memory, strategy
      reset
      codec
    end

    def <<(text)
      exclusively { advance(text, NO_FLUSH) }
      self
    end

    def deflate(text, flush = NO_FLUSH, &) = process(text, flush, &)
    def flush(flush = SYNC_FLUSH, &) = flush == NO_FLUSH ? flush_next_out(&) : process("", flush || SYNC_FLUSH, &)
    def data_type = codec.data_type

    def set_dictionary(text)
      codec.prime(text)
      text
    end

    def params(level, strategy)
      exclusively { produce(codec.tune(level, strategy)) }
      @level, @strategy = level, strategy
      nil
    end

    private

    def initialize_copy(_original)
      @codec, @output, @lock = codec.dup, @output.dup, nil
    end

    # A stream that Marshal has stored has @format and @dictionary instead of a codec.
    def new_codec
      bits = @bits || { raw: -MAX_WBITS, gzip: MAX_WBITS + 16 }[@format]
      Compressor.new(@level, bits, @memory, @strategy).tap { it.prime(@dictionary) if @dictionary }
    end

    def advance(text, flush, &block)
      produce(text.nil? ? codec.write("", FINISH) : codec.write(text, flush))
      yield_chunks(&block) if block
    end
  end

  class Inflate < ZStream
    def self.inflate(bytes, &)
      stream = Inflate.new
      stream.__send__(:codec) << bytes
      stream.finish(&)
    end

    def initialize(bits = nil)
      super()
      @bits = bits
      @dictionaries = {}
      reset
      codec
    end

    def <<(bytes)
      exclusively { advance(bytes, NO_FLUSH) }
      pass_through
      self
    end

    def inflate(bytes, buffer: nil, &block)
      buffer &&= Convert.string(buffer)
      return inflate_into(buffer, bytes, &block) if buffer
      return process(bytes, NO_FLUSH, &block) if bytes.nil? && finished?

      output = finished? ? "".b.tap { codec << bytes } : process(bytes, NO_FLUSH, &block)
      pass_through
      output
    end

    def add_dictionary(text)
      @dictionaries[Zlib.adler32(text)] = text
      nil
    end

    def set_dictionary(text)
      codec.prime(text)
      text
    end

    def sync(bytes) = (codec << bytes).skip_to_flush
    def sync_point? = codec.sync_point?
    def avail_in = codec.unread_size
    def flush_next_in = codec.take_unread

    private

    def initialize_copy(_original)
      @closed = true # as in CRuby, only a Deflate has a copy that works
    end

    def new_codec = Expander.new(@bits).tap { it.prime(@dictionary) if @dictionary && @bits.negative? }

    def inflate_into(buffer, bytes)
      output = block_given? ? inflate(bytes) { yield buffer.replace(it) } : inflate(bytes)
      output && buffer.replace(output)
    end

    # What follows the end of the stream comes out unchanged.
    def pass_through
      @output << codec.take_unread if finished?
    end

    # Nil says that the input has ended.
    def advance(bytes, _flush, &block)
      codec << bytes unless bytes.nil?
      while (piece = next_piece(block ? CHUNK : STRIDE))
        produce(piece)
        yield_chunks(&block) if block
      end
      raise BufError, "buffer error" if bytes.nil? && !finished?
    end

    def next_piece(size)
      piece = codec.read(size)
      return piece unless codec.wants_dictionary?

      codec.prime(@dictionaries.fetch(codec.sum) { raise NeedDict, "need dictionary" })
      codec.read(size)
    end
  end
end
