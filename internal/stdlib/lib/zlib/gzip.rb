# frozen_string_literal: true

module Zlib
  # One member of a gzip file on an IO: a header, a deflate stream, and a footer with the checksum and the size.
  class GzipFile
    class Error < Zlib::Error
      attr_reader :input

      def inspect = input ? "#{super.chop}, input=#{input.inspect}>" : super
    end
    %i[NoFooter CRCError LengthError].each { |name| const_set(name, Class.new(Error)) }

    def self.wrap(*, **)
      file = new(*, **)
      block_given? ? yield(file) : file
    ensure
      file.close if block_given? && file && !file.closed?
    end

    private_class_method def self.open_path(path, mode, *args, **options, &)
      io = File.open(path, mode)
      begin
        file = wrap(io, *args, **options, &)
      ensure
        io.close if block_given? || !file
      end
    end

    def orig_name = header[:orig_name].dup
    def comment = header[:comment].dup
    def os_code = header[:os_code]
    def level = header[:level]
    def mtime = Time.at(header[:mtime] || 0)
    def crc = header && (@crc || 0)
    def sync = header && !!@sync
    def to_io = header && @io
    def closed? = @header.nil?

    def sync=(on)
      @sync = header && on
    end

    def finish
      to_io.tap { conclude }
    ensure
      @header = nil
    end

    def close
      return if closed?

      begin
        finish
      ensure
        @io.close if @io.respond_to?(:close)
      end
    end

    private

    def header = @header || raise(Error, "closed gzip stream")

    def attach(io, options)
      @io = io
      choose_encodings(**options)
      return unless io.respond_to?(:path)

      path = io.path
      define_singleton_method(:path) { path }
    end

    # The file is in @stored. If @encoding differs, that is what the program sees.
    def choose_encodings(encoding: nil, external_encoding: nil, internal_encoding: Encoding.default_internal, **conversion)
      external_encoding, internal_encoding = split_encoding(encoding, internal_encoding) if encoding && !external_encoding
      @stored = Encoding.find(external_encoding || Encoding.default_external)
      converts = internal_encoding && internal_encoding != "-" && @stored != Encoding::BINARY
      @encoding = converts ? Encoding.find(internal_encoding) : @stored
      @conversion = conversion
    end

    def split_encoding(encoding, internal)
      names = encoding.to_s.sub(/\Abom\|/i, "").split(":", 2)
      [names[0], names[1] || internal]
    end
  end

  # The bytes around the deflate stream, by RFC 1952.
  module GzipFormat
    MAGIC = "\x1f\x8b".b
    HAS_CRC, HAS_EXTRA, HAS_NAME, HAS_COMMENT, ENCRYPTED = 2, 4, 8, 16, 32
    SPEEDS = { BEST_SPEED => 4, BEST_COMPRESSION => 2 }.freeze

    module_function

    def refuse(message, input = nil, kind = GzipFile::Error)
      error = kind.new(message)
      error.instance_variable_set(:@input, input) unless input.nil? || input.empty?
      raise error
    end

    def header(level: nil, mtime: nil, orig_name: nil, comment: nil, **)
      flags = (orig_name ? HAS_NAME : 0) | (comment ? HAS_COMMENT : 0)
      bytes = [MAGIC, 8, flags, mtime || Time.now.to_i, SPEEDS.fetch(level, 0), OS_CODE].pack("a2CCVCC")
      [orig_name, comment].each { bytes << it.b << 0 if it }
      bytes
    end

    # Takes the header off the front of bytes, and returns its fields. The block gives more bytes, or nil.
    def take_header(bytes, &)
      refuse("not in gzip format", bytes) unless gather(bytes, 10, &) && bytes.start_with?(MAGIC)
      method, flags, mtime, speed, os_code = bytes.slice!(0, 10).unpack("xxCCVCC")
      refuse("unsupported compression method #{method}") unless method == 8
      refuse("encrypted gzip file is not supported") if flags.anybits?(ENCRYPTED)
      refuse(format("unknown flags 0x%02x", flags)) if flags > ENCRYPTED

      take(bytes, take(bytes, 2, &).unpack1("v"), &) if flags.anybits?(HAS_EXTRA)
      orig_name = take_text(bytes, &) if flags.anybits?(HAS_NAME)
      comment = take_text(bytes, &) if flags.anybits?(HAS_COMMENT)
      take(bytes, 2, &) if flags.anybits?(HAS_CRC)
      { mtime:, os_code:, orig_name:, comment:, level: SPEEDS.key(speed) || DEFAULT_COMPRESSION }
    end

    def take_footer(bytes, crc, size, &)
      refuse("footer is not found", bytes, GzipFile::NoFooter) unless gather(bytes, 8, &)
      stored_crc, stored_size = bytes.slice!(0, 8).unpack("VV")
      raise GzipFile::CRCError, "invalid compressed data -- crc error" unless stored_crc == crc
      raise GzipFile::LengthError, "invalid compressed data -- length error" unless stored_size == size[0, 32]
    end

    def gather(bytes, size)
      bytes << (yield || (return false)) while bytes.bytesize < size
      true
    end

    def take(bytes, size, &) = gather(bytes, size, &) ? bytes.slice!(0, size) : refuse("not in gzip format")

    def take_text(bytes, &)
      searched = 0
      until (size = bytes.byteindex("\0", searched))
        searched = bytes.bytesize
        refuse("not in gzip format") unless gather(bytes, searched + 1, &)
      end
      bytes.slice!(0, size + 1).chop
    end
  end
  private_constant :GzipFormat

  module_function

  def gzip(text, level: nil, strategy: nil)
    text = Convert.string(text)
    body = Compressor.new(level, -MAX_WBITS, nil, strategy).write(text, FINISH)
    GzipFormat.header(level:) << body << [Zlib.crc32(text), text.bytesize].pack("VV")
  end

  def gunzip(bytes)
    bytes = Convert.string(bytes).b
    GzipFormat.take_header(bytes) { nil }
    GzipFormat.refuse("unexpected end of string") if bytes.empty?
    expander = Expander.new(-MAX_WBITS) << bytes
    text = "".b
    while (piece = expander.read(STRIDE))
      text << piece
    end
    raise BufError, "buffer error" unless expander.finished?

    footer = expander.take_unread
    GzipFormat.take_footer(footer, Zlib.crc32(text), text.bytesize) { GzipFormat.refuse("unexpected end of string") unless footer.empty? }
    text
  end
end

require "zlib/gzip_reader"
require "zlib/gzip_writer"
