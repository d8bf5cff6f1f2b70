# frozen_string_literal: true

require "openssl"

module OpenSSL
  # IO's methods, for a class that has sysread, syswrite, their _nonblock forms and sysclose.
  module Buffering
    include Enumerable
    BLOCK_SIZE = 16_384
    attr_accessor :sync

    # A String that stays binary, for classes that include this module.
    class Buffer < String
      def <<(text) = super(text.b)
      alias concat <<
    end

    def initialize(*)
      super
      @rbuffer, @wbuffer = "".b, "".b
      @eof = false
      @sync = @io.sync
    end

    def eof? = @rbuffer.empty? && !fill_buffer
    alias eof eof?
    def getc = read(1)
    def getbyte = read(1)&.ord
    def readchar = getc || at_end
    def readbyte = getbyte || at_end
    def readline(separator = $/) = gets(separator) || at_end
    def readlines(separator = $/) = to_enum(:each, separator).to_a
    def ungetc(char) = @rbuffer.prepend(char.chr.b) && nil
    def readpartial(size, buffer = nil) = @rbuffer.empty? && size != 0 ? sysread(size, buffer) : take_buffered(size, buffer)
    def <<(text) = tap { write(text) }
    def print(*texts) = write(*texts) && nil
    def printf(template, *values) = print(format(template, *values))
    def puts(*lines) = print((lines.empty? ? [""] : lines.flatten).map { |line| "#{line.to_s.b.delete_suffix("\n")}\n".b }.join)
    def write_nonblock(text, exception: true) = flush && syswrite_nonblock(text, exception:)

    def read(size = nil, buffer = nil)
      nil until (size && @rbuffer.size >= size) || !fill_buffer
      text = take_buffered(size || @rbuffer.size, buffer)
      text unless text.empty? && size&.positive?
    end

    def read_nonblock(size, buffer = nil, exception: true)
      @rbuffer.empty? && size != 0 ? sysread_nonblock(size, buffer, exception:) : take_buffered(size, buffer)
    end

    def gets(separator = $/, limit = nil, chomp: false)
      separator, limit = $/, separator if separator.is_a?(Integer)
      limit = nil if limit&.negative?
      pattern = separator.is_a?(String) ? separator.b : separator
      searched = 0
      until (at = pattern && @rbuffer.index(pattern, searched)) || (limit && @rbuffer.size >= limit)
        searched = [@rbuffer.size - pattern.size, 0].max if pattern.is_a?(String)
        break unless fill_buffer
      end
      return if @rbuffer.empty? && limit != 0

      line = take_buffered([at ? at + (pattern.is_a?(String) ? pattern : $&).size : @rbuffer.size, *limit].min, nil)
      chomp && pattern ? line.chomp(pattern.is_a?(String) ? pattern : line[pattern].to_s) : line
    end

    def each(separator = $/)
      while (line = gets(separator))
        yield line
      end
    end
    alias each_line each

    def each_byte
      while (byte = getbyte)
        yield byte
      end
    end

    def write(*texts)
      size = texts.sum { |text| text.to_s.b.tap { |bytes| @wbuffer << bytes }.size }
      flush if sync || @wbuffer.size > BLOCK_SIZE
      size
    end

    def flush
      text, @wbuffer = @wbuffer, "".b # another thread may write meanwhile
      text = text.byteslice(syswrite(text)..) until text.empty?
      self
    ensure
      @wbuffer.prepend(text) if text
    end

    def close
      flush
      nil
    rescue SystemCallError, IOError, SSL::SSLError
      raise unless sync # then a write has raised it already
    ensure
      sysclose
    end

    private

    def at_end = raise(EOFError, "end of file reached")

    def fill_buffer
      !@eof && (@rbuffer << sysread(BLOCK_SIZE))
    rescue EOFError
      @eof = true
      false
    end

    def take_buffered(size, buffer)
      text = @rbuffer.byteslice(0, size) or raise ArgumentError, "negative length #{size} given"
      @rbuffer = @rbuffer.byteslice(text.size..)
      buffer ? buffer.replace(text.force_encoding(buffer.encoding)) : text
    end
  end
end
