# frozen_string_literal: true

module Zlib
  # Expands no more than is read. The bytes that are ready lie in @text, from @at on.
  # As in CRuby, the footer is checked by the read that finds nothing left, or else by close.
  class GzipReader < GzipFile
    include Enumerable

    READ_SIZE = 2048
    NEWLINE = "\n".b.freeze
    private_constant :READ_SIZE, :NEWLINE

    def self.open(path, options = nil, **keywords, &) = open_path(path, "rb", **(options || keywords), &)

    # Reads every member of a file.
    def self.zcat(io, options = {}, &block)
      parts = []
      member = new(io, options)
      loop do
        block ? member.each(&block) : parts << member.read
        break unless member.__send__(:next_member)
      end
      parts.join unless block
    end

    def initialize(io, options = nil)
      super()
      attach(io, options || {})
      @received = 0
      begin_member("".b)
    end

    def external_encoding = header && @encoding
    def lineno = header && @lineno
    def pos = header && (@size - ready)
    alias tell pos
    def eof? = header && ready.zero? && !fill
    alias eof eof?

    def lineno=(number)
      @lineno = header && Convert.integer(number)
    end

    def rewind
      to_io.seek(-@received, IO::SEEK_CUR)
      @received = 0
      begin_member("".b)
      0
    end

    # Returns what was read from the IO beyond the footer.
    def unused
      return unless header && ready.zero? && @expander.finished?

      check_footer
      @rest.dup unless @rest.empty?
    end

    def read(size = nil, buffer = nil)
      return take_bytes(size, buffer) { |wanted| gather(wanted) } unless size.nil?

      text = more? ? take_text(gather(nil)) : String.new(encoding: @encoding)
      buffer ? Convert.string(buffer).replace(text) : text
    end

    def readpartial(size, buffer = nil) = take_bytes(size, buffer) { |wanted| [wanted, ready].min } || end_of_file
    def getbyte = (@text.getbyte((@at += 1) - 1) if more?)
    def getc = (take_text(whole_characters(1)) if more?)
    def readbyte = getbyte || end_of_file
    def readchar = getc || end_of_file
    def readline(...) = next_line(...) || end_of_file
    def readlines(...) = each(...).to_a
    def ungetbyte(byte) = unget(byte.is_a?(String) ? byte.byteslice(0, 1) : [byte].pack("C"))

    def ungetc(char)
      return ungetbyte(char) if char.is_a?(Integer)

      char = Convert.string(char)
      unget(@encoding == @stored ? char : char.encode(@stored))
    end

    def each(*args, chomp: false)
      return to_enum(:each, *args, chomp:) unless block_given?

      separator, limit = line_rule(*args)
      raise ArgumentError, "invalid limit: 0 for each_line" if limit&.zero?

      while (line = take_line(separator, limit, chomp))
        yield line
      end
      self
    end
    alias each_line each

    def each_byte
      return to_enum(:each_byte) unless block_given?

      yield getbyte while more?
    end

    def each_char
      return to_enum(:each_char) unless block_given?

      yield getc while more?
    end

    private

    def end_of_file = raise(EOFError, "end of file reached")
    def ready = @text.bytesize - @at

    def begin_member(bytes)
      @header = GzipFormat.take_header(bytes) { receive }
      @expander = Expander.new(-MAX_WBITS) << bytes
      @text = "".b
      @at = @size = @crc = @lineno = 0
      @rest = nil
    end

    def next_member
      check_footer
      bytes = @rest.empty? ? receive : @rest
      begin_member(bytes.dup) if bytes
      !bytes.nil?
    end

    # Returns the next bytes of the IO, or nil at its end. A pipe gives what it has, without waiting for more.
    def receive
      bytes = @io.respond_to?(:readpartial) ? @io.readpartial(READ_SIZE) : @io.read(READ_SIZE)
      return if bytes.nil? || (bytes = Convert.string(bytes).b).empty?

      @received += bytes.bytesize
      bytes
    rescue EOFError
      nil
    end

    # Adds to the ready bytes, unless the stream has ended.
    def fill
      until (piece = @expander.read(4 * CHUNK))
        return false if @expander.finished?

        @expander << (receive || raise(GzipFile::Error, "unexpected end of file"))
      end
      @crc = Zlib.crc32(piece, @crc)
      @size += piece.bytesize
      @text = @text.byteslice(@at, ready) if @at.positive?
      @text << piece
      @at = 0
      true
    end

    def more?
      return true if header && (ready.positive? || fill)

      check_footer
      false
    end

    def check_footer
      GzipFormat.take_footer(@rest = @expander.take_unread, @crc, @size) { receive } unless @rest
    end

    def conclude
      check_footer if ready.zero? && @expander.finished?
    end

    # Returns size, or less if the stream ends first. Nil stands for all there is.
    def gather(size)
      while size.nil? || ready < size
        return ready unless fill
      end
      size
    end

    def take(size)
      @at += size
      @text.byteslice(@at - size, size)
    end

    def take_text(size)
      text = take(size).force_encoding(@stored)
      @encoding == @stored && @conversion.empty? ? text : text.encode(@encoding, **@conversion)
    end

    def take_bytes(size, buffer)
      size = header && Convert.integer(size)
      raise ArgumentError, "negative length #{size} given" if size.negative?

      bytes = size.zero? ? "".b : (take(yield(size)) if more?)
      return bytes unless buffer

      buffer = Convert.string(buffer)
      buffer.replace(bytes ? bytes.force_encoding(buffer.encoding) : buffer[0, 0])
      buffer if bytes
    end

    def unget(bytes)
      @text = header && (bytes.b << @text.byteslice(@at, ready))
      @at = 0
      nil
    end

    # Returns size, raised so as not to split a character.
    def whole_characters(size)
      ending = (size..size + 3).find do |longer|
        text = @text.byteslice(@at, longer).force_encoding(@stored) if gather(longer) == longer
        text.nil? || text[-1].valid_encoding?
      end
      ending && ending <= ready ? ending : size
    end

    def next_line(*args, chomp: false)
      return take_line(NEWLINE, nil, chomp) if args.empty? && $/ == NEWLINE && @stored.ascii_compatible?

      separator, limit = line_rule(*args)
      take_line(separator, limit, chomp)
    end

    # Reads the arguments of gets, and returns the separator as the file spells it, and the limit.
    def line_rule(separator = $/, limit = nil)
      separator, limit = $/, separator unless separator.nil? || limit || separator.respond_to?(:to_str)
      limit &&= Convert.integer(limit)
      [separator && spelled(Convert.string(separator)), (limit unless limit&.negative?)]
    end

    def spelled(text) = (@stored.ascii_compatible? && (text.ascii_only? || @encoding == @stored) ? text : text.encode(@stored)).b

    def take_line(separator, limit, chomp)
      return String.new(encoding: @encoding) if header && limit&.zero?

      paragraph = separator&.empty?
      skip_newlines if paragraph
      return unless more?

      separator = spelled("\n\n") if paragraph
      size = separator && find_separator(separator, limit)
      line = take_text(size || (limit ? whole_characters(gather(limit)) : gather(nil)))
      skip_newlines if paragraph
      @lineno += 1
      chomp && size ? without_separator(line, separator) : line
    end

    def without_separator(line, separator) = line.chomp(separator.dup.force_encoding(@stored).encode(line.encoding))

    # Returns the size of the line, if a separator ends it within the limit.
    def find_separator(separator, limit)
      searched = 0
      unit = @stored.ascii_compatible? ? 1 : spelled("\n").bytesize
      while true
        index = @text.byteindex(separator, @at + searched)
        if index
          searched = index - @at + 1
          next unless ((index - @at) % unit).zero?

          size = index - @at + separator.bytesize
          return (size unless limit && size > limit)
        end
        searched = [searched, ready - separator.bytesize + 1].max
        return if (limit && ready >= limit) || !fill
      end
    end

    def skip_newlines
      newline = spelled("\n")
      size = newline.bytesize
      @at += size while gather(size) == size && @text.byteslice(@at, size) == newline
    end
  end
end
