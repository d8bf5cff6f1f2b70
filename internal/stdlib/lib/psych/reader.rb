# frozen_string_literal: true

module Psych
  # One pass over a String or an IO. This half finds the encoding; the other, in Go, reads UTF-8.
  class Reader
    MARKS = { "\xFF\xFE\0\0".b => "UTF-32LE", "\0\0\xFE\xFF".b => "UTF-32BE",
              "\xFF\xFE".b => "UTF-16LE", "\xFE\xFF".b => "UTF-16BE" }.freeze
    UNCHANGED = [Encoding::UTF_8, Encoding::US_ASCII, Encoding::BINARY].freeze
    CHUNK = 16_384

    def initialize(source, path)
      source.respond_to?(:read) ? start_io(source, path) : start(utf8(text(source), path), nil, path)
    end

    private

    def start_io(source, path)
      head = text(source.read(CHUNK) || "")
      encoding = source.external_encoding if source.respond_to?(:external_encoding)
      encoding = marked_encoding(head) if !encoding || encoding.ascii_compatible?
      return start(head, source, path) unless encoding

      whole = head.b
      while (more = source.read(CHUNK)) && !more.empty?
        whole << more.b
      end
      start(utf8(whole.force_encoding(encoding), path), nil, path)
    end

    def text(source) = source.is_a?(String) ? source : String.new(source)

    def marked_encoding(text)
      first = text.byteslice(0, 4).b
      MARKS.find { |mark, _| first.start_with?(mark) }&.last unless first.ascii_only?
    end

    def utf8(text, path)
      encoding = UNCHANGED.include?(text.encoding) ? marked_encoding(text) : text.encoding
      encoding ? text.encode(Encoding::UTF_8, encoding) : text
    rescue EncodingError => e
      refuse(path, 1, 1, 0, e.message, nil)
    end

    def refuse(*details) = raise(SyntaxError.new(*details))
  end
  private_constant :Reader

  # Tells a Handler the events of a text.
  class Parser
    ANY = 0
    UTF8 = 1
    UTF16LE = 2
    UTF16BE = 3
    Mark = Struct.new(:index, :line, :column)

    attr_accessor :handler
    attr_writer :external_encoding

    def initialize(handler = Handler.new)
      @handler = handler
    end

    def parse(yaml, path = yaml.respond_to?(:path) ? yaml.path : "<unknown>")
      @reader = Reader.new(yaml, path)
      @reader.each_event(@handler)
      self
    end

    # How far the text has been read, which may be past the event at hand.
    def mark = @reader ? Mark.new(*@reader.position) : Mark.new(0, 0, 0)
  end
end
