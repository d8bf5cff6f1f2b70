# frozen_string_literal: true

require "socket"
require "timeout"

# What clients of line-based protocols share.
module Net
  class ProtocolError < StandardError; end
  class ProtoFatalError < ProtocolError; end
  class ProtoServerError < ProtocolError; end
  class ProtoRetriableError < ProtocolError; end
  class OpenTimeout < Timeout::Error; end
  class ReadTimeout < Timeout::Error; end
  class WriteTimeout < Timeout::Error; end

  # A plain or TLS socket whose reads and writes give up after a time.
  class BufferedIO
    CHUNK = 16_384
    MAX_LINE = 1 << 20
    private_constant :CHUNK, :MAX_LINE

    attr_reader :io
    attr_accessor :read_timeout, :write_timeout

    def initialize(io, read_timeout: 60, write_timeout: 60)
      @io = io
      @read_timeout = read_timeout
      @write_timeout = write_timeout
      @buffer = "".b
    end

    def close = io.close
    def closed? = io.closed?

    # Whether the peer has closed the connection, or sent what nobody asked for.
    def stale?
      closed? || !@buffer.empty? || io.read_nonblock(1, exception: false) != :wait_readable
    rescue StandardError
      true
    end

    def write(text)
      io.to_io.timeout = write_timeout
      io.write(text)
    rescue IO::TimeoutError
      raise WriteTimeout
    ensure
      io.to_io.timeout = nil unless closed?
    end

    def readline
      until (at = @buffer.index("\n"))
        raise ProtocolError, "a line is longer than #{MAX_LINE} bytes" if @buffer.bytesize > MAX_LINE

        @buffer << (receive or raise EOFError, "end of file reached")
      end
      @buffer.slice!(0..at).chomp
    end

    # Yields size bytes in pieces or, with no size, all that is still to come.
    def each_piece(size = nil)
      until size&.zero?
        @buffer = receive || "".b if @buffer.empty?
        return size && raise(EOFError, "end of file reached") if @buffer.empty?

        piece = @buffer.slice!(0, [size || CHUNK, CHUNK].min)
        size -= piece.bytesize if size
        yield piece
      end
    end

    private

    def receive
      while (data = io.read_nonblock(CHUNK, exception: false)) == :wait_readable
        io.to_io.wait_readable(read_timeout) or raise ReadTimeout
      end
      data
    end
  end
end
