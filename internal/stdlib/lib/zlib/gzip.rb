# frozen_string_literal: true

require "stringio"

module Zlib
  # A gzip file on an IO.
  class GzipFile
    class Error < Zlib::Error
      attr_reader :input
    end
    %i[NoFooter CRCError LengthError].each { |name| const_set(name, Class.new(Error)) }
    attr_accessor :sync

    def self.wrap(*, **)
      file = new(*, **)
      block_given? ? yield(file) : file
    ensure
      file.close if block_given? && file && !file.closed?
    end

    # Returns the fields of the header that bytes begin with, or nil if it is incomplete.
    def self.read_header(bytes)
      flags, mtime, speed, os_code = bytes.unpack("CVCC", offset: 3) if bytes.bytesize >= 10
      return unless flags

      size = flags.anybits?(4) ? 12 + bytes.unpack1("v", offset: 10).to_i : 10
      orig_name, comment = [8, 16].map do |flag|
        next if flags.nobits?(flag)

        bytes[size...(bytes.index("\0", size) || bytes.size)].tap { |text| size += text.to_s.size + 1 }
      end
      size += flags & 2
      { size:, mtime:, os_code:, orig_name:, comment:, level: { 4 => 1, 2 => 9 }.fetch(speed, 6) } if size <= bytes.bytesize
    end

    %i[orig_name comment os_code level].each { |name| define_method(name) { header[name].dup } }
    def mtime = Time.at(header[:mtime] || 0)
    def crc = @crc || 0
    def to_io = header && @io
    def closed? = @header.nil?
    def finish = to_io.tap { @header = nil }
    def close = finish.tap { |io| io.close if io.respond_to?(:close) }

    private

    def header = @header || raise(Error, "closed gzip stream")
  end

  class GzipWriter < GzipFile
    attr_reader :pos
    alias tell pos
    alias total_in pos

    def self.open(path, level = nil, strategy = nil, &) = wrap(File.open(path, "wb"), level, strategy, &)

    def initialize(io, level = nil, strategy = nil, **)
      super()
      @io, @header, @pos = io, { level: level || DEFAULT_COMPRESSION, os_code: OS_CODE }, 0
      @stream = Deflate.new(level, -MAX_WBITS, nil, strategy)
    end

    %i[mtime orig_name comment].each do |name|
      define_method(:"#{name}=") do |value|
        raise GzipFile::Error, "header is already written" if header && @started

        header[name] = name == :mtime ? value.to_i : value.to_str[/[^\0]*/]
      end
    end

    def write(*texts)
      texts.map(&:to_s).sum do |text|
        emit(@stream.deflate(text, sync ? SYNC_FLUSH : NO_FLUSH))
        @crc = Zlib.crc32(text, crc)
        @pos += text.bytesize
        text.bytesize
      end
    end

    def <<(text) = tap { write(text) }
    %i[puts print printf putc].each do |name|
      define_method(name) { |*args| StringIO.new.then { |io| io.__send__(name, *args).tap { write(io.string) } } }
    end

    def flush(flush = SYNC_FLUSH)
      emit(@stream.flush(flush))
      @io.flush if @io.respond_to?(:flush)
      self
    end

    def finish
      emit(@stream.finish + [crc, pos].pack("VV"))
      super
    end

    private

    def emit(bytes)
      name, note = header.values_at(:orig_name, :comment)
      unless @started
        fields =
          [0x1f, 0x8b, 8, (name ? 8 : 0) | (note ? 16 : 0), header[:mtime] ||= Time.now.to_i, { 1 => 4, 9 => 2 }.fetch(level, 0), OS_CODE]
        bytes = fields.pack("C4VCC") + [name, note].compact.map { |text| "#{text.b}\0" }.join + bytes
        @started = true
      end
      @io.write(bytes) unless bytes.empty?
    end
  end

  # It inflates the whole of one member when it is first read.
  class GzipReader < GzipFile
    include Enumerable
    attr_reader :external_encoding

    def self.open(path, **, &) = wrap(File.open(path, "rb"), **, &)

    def self.zcat(io, **, &block)
      rest = io.read
      parts = []
      while rest
        member = new(StringIO.new(rest), **)
        block ? member.each(&block) : parts << member.read
        rest = member.unused
      end
      parts.join unless block
    end

    def initialize(io, options = {})
      super()
      @io = io
      @external_encoding = Encoding.find((options[:external_encoding] || options[:encoding] || "external").to_s[/[^:]*/])
      @bytes = "".b
      while (chunk = io.read(65_536)) && !chunk.empty? do @bytes << chunk.b end
      @header = GzipFile.read_header(@bytes) if @bytes.start_with?("\x1f\x8b\x08".b)
      raise GzipFile::Error, "not in gzip format" unless @header
    end

    %i[read readpartial getc getbyte readchar readbyte readlines eof? rewind lineno lineno= gets readline].each do |name|
      define_method(name) { |*args, **options| text.public_send(name, *args, **options) }
    end

    %i[each each_char each_byte].each do |name|
      define_method(name) do |*args, **options, &block|
        next to_enum(name, *args, **options) unless block

        text.public_send(name, *args, **options, &block)
        self if name == :each
      end
    end

    alias each_line each
    alias eof eof?

    # Bytes pushed back before the start make the text longer, and the position negative.
    def pos = text.pos - (text.size - @size)
    alias tell pos
    def ungetc(char) = text.ungetc(char || raise(TypeError, "no implicit conversion of nil into String"))
    def ungetbyte(byte) = text.ungetbyte(byte || raise(TypeError, "no implicit conversion from nil to integer"))
    def unused = (@unused unless @unused.to_s.empty? || !eof?)

    private

    def text = header && (@text ||= StringIO.new(inflate.force_encoding(external_encoding)))

    def inflate
      plain, rest = Codec.new(nil, "").inflate(@bytes.byteslice(header[:size]..))
      raise GzipFile::Error, "unexpected end of file" unless rest
      raise NoFooter, "footer is not found" if rest.bytesize < 8

      @crc, size, @unused = rest.unpack("VVa*")
      raise CRCError, "invalid compressed data -- crc error" unless crc == Zlib.crc32(plain)
      raise LengthError, "invalid compressed data -- length error" unless size == plain.bytesize & 0xffffffff

      @size = plain.bytesize
      plain
    end
  end
end
