# frozen_string_literal: true

module Zlib
  class GzipWriter < GzipFile
    def self.open(path, level = nil, strategy = nil, **, &) = open_path(path, "wb", level, strategy, **, &)

    def initialize(io, level = nil, strategy = nil, options = nil, **keywords)
      super()
      @stream = Deflate.new(level, -MAX_WBITS, nil, strategy)
      attach(io, options || keywords)
      @header = { level: level ? Convert.integer(level) : DEFAULT_COMPRESSION, os_code: OS_CODE }
    end

    def pos = header && @stream.total_in
    alias tell pos
    def external_encoding = header && @encoding

    def mtime=(time)
      unwritten_header[:mtime] = Integer(time)
    end

    def orig_name=(name)
      unwritten_header[:orig_name] = up_to_null(name)
    end

    def comment=(text)
      unwritten_header[:comment] = up_to_null(text)
    end

    def write(*texts)
      text = texts.size == 1 ? stored(texts[0]) : texts.each_with_object("".b) { |part, all| all.append_as_bytes(stored(part)) }
      @crc = Zlib.crc32(text, crc)
      emit(compressor.write(text, @sync && !text.empty? ? SYNC_FLUSH : NO_FLUSH))
      flush_io if @sync
      text.bytesize
    end

    def flush(flush = SYNC_FLUSH)
      emit(header && @stream.flush(flush))
      flush_io
      self
    end

    private

    def unwritten_header = header && @started ? raise(GzipFile::Error, "header is already written") : @header
    def up_to_null(text) = Convert.string(text).then { it.byteslice(0, it.b.index("\0") || it.bytesize) }
    def compressor = @compressor ||= @stream.__send__(:codec)
    def stored(text) = @encoding == @stored ? text.to_s : text.to_s.encode(@stored, **@conversion)
    def flush_io = @io.respond_to?(:flush) && @io.flush
    def conclude = emit(@stream.finish << [crc, pos].pack("VV"))

    def emit(bytes)
      unless @started
        header[:mtime] ||= Time.now.to_i
        bytes = GzipFormat.header(**header) << bytes
        @started = true
      end
      @io.write(bytes) unless bytes.empty?
    end
  end
end
