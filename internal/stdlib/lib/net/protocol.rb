# frozen_string_literal: true

require "socket"
require "timeout"
require "io/wait"

# What clients of line-based protocols share.
module Net
  class ProtocolError < StandardError; end
  %w[Syntax Fatal Unknown Server Auth Command Retriable].each { |kind| const_set(:"Proto#{kind}Error", Class.new(ProtocolError)) }
  ProtocRetryError = ProtoRetriableError

  class OpenTimeout < Timeout::Error; end

  %i[ReadTimeout WriteTimeout].each do |name|
    const_set(name, Class.new(Timeout::Error) do
      attr_reader :io

      def initialize(io = nil) = @io = io
      def message = io ? "#{super} with #{io.inspect}" : super
    end)
  end

  # The base of HTTP, SMTP, POP3, IMAP and FTP clients.
  class Protocol
    VERSION = "0.2.2"

    def self.protocol_param(name, source) = module_eval("def #{name} = (#{source})", __FILE__, __LINE__)

    private

    def ssl_socket_connect(socket, timeout)
      return socket.connect unless timeout

      deadline = Process.clock_gettime(Process::CLOCK_MONOTONIC) + timeout
      while (wait = socket.connect_nonblock(exception: false)).is_a?(Symbol)
        left = deadline - Process.clock_gettime(Process::CLOCK_MONOTONIC)
        raise OpenTimeout unless left.positive? && socket.to_io.public_send(wait, left)
      end
    end
  end

  # A plain or TLS socket whose reads and writes give up after a time.
  class BufferedIO
    BUFSIZE = 16_384
    MAX_LINE = 1 << 20
    private_constant :MAX_LINE

    attr_reader :io
    attr_accessor :read_timeout, :write_timeout, :continue_timeout, :debug_output

    def initialize(io, read_timeout: 60, write_timeout: 60, continue_timeout: nil, debug_output: nil)
      @io, @read_timeout, @write_timeout, @continue_timeout, @debug_output = io, read_timeout, write_timeout, continue_timeout, debug_output
      @rbuf = "".b
      @taken = 0 # bytes at the start of @rbuf that have been read
    end

    def inspect = "#<#{self.class} io=#{io}>"
    def close = io.close
    def closed? = io.closed?
    def eof? = buffered.zero? && io.eof?
    def writeline(line) = write("#{line}\r\n")

    def read(size, destination = "".b, ignore_eof = false)
      log { "reading #{size} bytes...\n" }
      left = size
      while left.positive?
        break unless buffered.positive? || refill(ignore_eof)

        piece = take(left)
        left -= piece.bytesize
        destination << piece
      end
      log { "read #{size - left} bytes\n" }
      destination
    end

    def read_all(destination = "".b)
      log { "reading all...\n" }
      size = 0
      while buffered.positive? || refill(true)
        size += buffered
        destination << take(buffered)
      end
      log { "read #{size} bytes\n" }
      destination
    end

    def readuntil(terminator, ignore_eof = false) = through(terminator, ignore_eof, nil)
    def readline = through("\n", false, MAX_LINE).chomp

    def write(*texts)
      log { "<- #{texts.map(&:to_s).map(&:dump).join}\n" }
      texts.sum { |text| transmit(text.to_s) }
    end
    alias << write

    private

    def buffered = @rbuf.bytesize - @taken
    def log = @debug_output && (@debug_output << yield)

    def take(size)
      piece = @rbuf.byteslice(@taken, size)
      @taken += piece.bytesize
      log { "-> #{piece.dump}\n" }
      piece
    end

    def through(terminator, ignore_eof, limit)
      searched = 0
      until (at = @rbuf.byteindex(terminator, @taken + searched))
        raise ProtocolError, "a line is longer than #{limit} bytes" if limit && buffered > limit

        searched = [buffered - terminator.bytesize + 1, 0].max
        return take(buffered) unless refill(ignore_eof)
      end
      take(at - @taken + terminator.bytesize)
    end

    def refill(ignore_eof)
      rbuf_fill
    rescue EOFError
      raise unless ignore_eof
    end

    def rbuf_fill
      while (data = io.read_nonblock(BUFSIZE, exception: false)).is_a?(Symbol)
        io.to_io.public_send(data, read_timeout) or raise ReadTimeout, io
      end
      raise EOFError, "end of file reached" unless data

      @rbuf = @rbuf.byteslice(@taken..) if @taken.positive?
      @taken = 0
      @rbuf << data.b
    end

    def transmit(text)
      sent = 0
      while sent < text.bytesize
        result = io.write_nonblock(sent.zero? ? text : text.byteslice(sent, 1 << 18), exception: false)
        result.is_a?(Symbol) ? io.to_io.public_send(result, write_timeout) || raise(WriteTimeout, io) : sent += result
      end
      sent
    end
  end

  # The messages of SMTP and POP3: lines end in CRLF, a leading dot is doubled, and a lone dot ends the message.
  class InternetMessageIO < BufferedIO
    def each_message_chunk
      log { "reading message...\n" }
      size = 0
      until (line = quietly { readuntil("\r\n") }) == ".\r\n"
        size += line.bytesize
        yield line.delete_prefix(".")
      end
      log { "read message (#{size} bytes)\n" }
    end

    def each_list_item
      until (line = readuntil("\r\n")) == ".\r\n"
        yield line.chop
      end
    end

    def write_message(source)
      log { "writing message from #{source.class}\n" }
      message { write_message_0(source) }
    end

    def write_message_by_block
      log { "writing message from block\n" }
      message { yield WriteAdapter.new(method(:write_message_0)) }
    end

    def write_message_0(source)
      return source.each { |piece| add_to_message(piece) } && 0 unless source.is_a?(String) || source.respond_to?(:read)
      return add_to_message(source) if source.is_a?(String)

      size = 0
      while (piece = source.read(BUFSIZE))
        size += add_to_message(piece)
      end
      size
    end

    private

    def quietly
      output, @debug_output = @debug_output, nil
      yield
    ensure
      @debug_output = output
    end

    def message
      @unfinished, @written = "".b, 0
      yield
      @written += transmit("#{stuffed(@unfinished.chomp("\r"))}\r\n") if !@unfinished.empty? || @written.zero?
      @written += transmit(".\r\n")
      log { "wrote #{@written} bytes\n" }
      @written
    end

    # A CR at the very end is held back, since an LF may follow it.
    def add_to_message(piece)
      @unfinished << piece.b
      return 0 unless piece.b.match?(/[\r\n]/)

      last = @unfinished.byterindex(/\n|\r(?!\z)/) or return 0
      transmit(stuffed(@unfinished.slice!(0..last))).tap { |size| @written += size }
    end

    def stuffed(lines) = lines.gsub(/\r\n?|\n/, "\r\n").gsub(/^\./, "..")
  end

  # Lends a writer's methods to a callable.
  class WriteAdapter
    def initialize(writer) = @writer = writer
    def inspect = "#<#{self.class} writer=#{@writer.inspect}>"
    def write(text) = @writer.call(text)
    alias print write
    def <<(text) = tap { write(text) }
    def puts(text = "") = write("#{text.chomp("\n")}\n")
    def printf(*args) = write(format(*args))
  end

  # Lets a block stand where a String is appended to.
  class ReadAdapter
    def initialize(block) = @block = block
    def inspect = "#<#{self.class}>"
    def <<(text) = @block&.call(text)
  end

  module NetPrivate
    Socket = InternetMessageIO
  end
end
