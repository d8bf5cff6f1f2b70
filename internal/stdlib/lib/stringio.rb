# frozen_string_literal: true

# The parts of StringIO that are built on those in Go.
class StringIO
  VERSION = "3.2.0"
  MAX_LENGTH = (1 << 63) - 1
  SEEK_SET = 0
  SEEK_CUR = 1
  SEEK_END = 2

  def self.open(*, **)
    io = new(*, **)
    return io unless block_given?

    begin
      yield io
    ensure
      io.string = nil unless io.frozen?
      io.close
    end
  end

  def inspect = Kernel.instance_method(:to_s).bind_call(self)
  def flush = self
  def fsync = 0
  def sync = true
  def tty? = false
  def pid = nil
  def fileno = nil
  def internal_encoding = nil
  def fcntl(*) = raise(NotImplementedError, "fcntl() function is unimplemented on this machine")
  def readchar = getc || raise(EOFError, "end of file reached")
  def readbyte = getbyte || raise(EOFError, "end of file reached")
  def syswrite(text) = write(text)
  def write_nonblock(text, **) = write(text)
  alias isatty tty?

  def sync=(_value); end

  # These two stand in for a terminal, as io/console has them.
  def getch(*) = getc

  def getpass(prompt = nil)
    print prompt
    gets&.chomp.tap { puts }
  end

  def sysread(length = nil, buffer = nil)
    read(length, buffer) || raise(EOFError, "end of file reached")
  end
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true)
    read(length, buffer) || (raise EOFError, "end of file reached" if exception)
  end

  def pread(length, offset, buffer = nil)
    length, offset = [length, offset].map { |n| [n].pack("q").unpack1("q") }
    raise ArgumentError, "negative string size (or size too big): #{length}" if length.negative?
    return buffer || +"" if length.zero?
    raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset.negative?

    saved = pos
    self.pos = offset
    sysread(length, buffer)
  ensure
    self.pos = saved if saved
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (char = getc) do yield char end
    self
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = getbyte) do yield byte end
    self
  end

  def each_codepoint
    block_given? ? each_char { |char| yield char.ord } : to_enum(:each_codepoint)
  end
end
