# frozen_string_literal: true

class CSV
  # Makes rows of input: a Splitter, in Go, cuts the fields, and this adds headers, conversions and errors.
  class Parser
    CHUNK = 32_768
    FAULTS = { quote: "Illegal quoting", unclosed: "Unclosed quoted field", after_quote: "Any value after quoted field isn't allowed",
               newline_after_quote: "Illegal end-of-line sequence outside of a quoted field <%s>",
               newline_in_field: "Unquoted fields do not allow new line <%s>" }.freeze
    private_constant :CHUNK, :FAULTS

    attr_reader :column_separator, :row_separator, :quote_character, :max_field_size, :skip_lines, :headers

    def initialize(input, options, converter = FieldsConverter.new, header_converter = FieldsConverter.new)
      @input, @options, @encoding = input, options, options[:encoding]
      @column_separator = encode(options[:col_sep])
      raise ArgumentError, ":col_sep must be 1 or more characters: #{options[:col_sep].inspect}" if @column_separator.empty?

      @quote_character = options[:quote_char] && encode(options[:quote_char])
      raise ArgumentError, ":quote_char has to be nil or a single character String" if @quote_character && @quote_character.size != 1

      @max_field_size = options[:max_field_size] || options[:field_size_limit]&.pred
      @skip_lines = checked_skip_lines(options[:skip_lines])
      @converter, @header_converter = converter, header_converter
      take_headers(options[:headers])
      @decorated = use_headers? || unconverted_fields?
      head = String.new(encoding: @encoding)
      @row_separator = options[:row_sep] == :auto ? detect_row_separator(head) : encode(options[:row_sep])
      @splitter = Splitter.new(self, head.force_encoding(@encoding), dialect)
    end

    def field_size_limit = @max_field_size&.succ
    def use_headers? = !!@options[:headers]
    def header_row? = use_headers? && @headers.nil?
    def return_headers? = @options[:return_headers]
    def skip_blanks? = @options[:skip_blanks]
    def liberal_parsing? = !!@options[:liberal_parsing]
    def unconverted_fields? = @options[:unconverted_fields]
    def lineno = @splitter.lineno
    def line = @splitter.line
    def eof? = !pending_headers? && @splitter.drained? && (@input.respond_to?(:eof?) ? @input.eof? : (@ahead ||= read_more).nil?)

    def parse
      return to_enum(:parse) unless block_given?

      while (row = shift) do yield row end
    end

    def shift
      return decorated_row if @decorated

      raw = @splitter.shift
      raw && @converter.convert(raw, nil, @splitter.lineno, @splitter)
    end

    protected

    attr_reader :splitter

    private

    def encode(text) = text.to_s.encode(@encoding)

    # For the Splitter, which looks only at bytes.
    def bytes(text) = @encoding.ascii_compatible? ? text : encode(text)
    def pending_headers? = @given_headers && return_headers?

    def decorated_row
      if pending_headers?
        names, @given_headers = @given_headers, nil
        return with_raw(Row.new(@headers, names, true), [])
      end
      raw = @splitter.shift or return
      if header_row?
        @headers = name_columns(raw, @splitter)
        return return_headers? ? with_raw(Row.new(@headers, raw, true), raw) : decorated_row
      end
      fields = @converter.convert(raw, @headers, lineno, @splitter)
      with_raw(@headers ? Row.new(@headers, fields) : fields, raw)
    end

    def take_headers(given)
      if given.is_a?(String)
        plain = @options.slice(:col_sep, :row_sep, :quote_char).merge(encoding: given.encoding)
        reader = Parser.new(StringIO.new(given), plain)
        given = reader.shift || []
      end
      return unless given.is_a?(Array)

      @given_headers = given
      @headers = name_columns(given, reader&.splitter)
    end

    def name_columns(names, quoting)
      @header_converter.convert(names, nil, @splitter&.lineno || 0, quoting).map { |name| name.is_a?(String) ? -name : name }
    end

    def with_raw(row, raw)
      return row unless unconverted_fields?

      raw = raw.dup if raw.equal?(row)
      row.define_singleton_method(:unconverted_fields) { raw }
      row
    end

    def checked_skip_lines(pattern)
      return encode(pattern) if pattern.is_a?(String)
      return pattern if pattern.nil? || pattern.respond_to?(:match)

      raise ArgumentError, ":skip_lines has to respond to #match: #{pattern.inspect}"
    end

    def dialect
      liberal = @options[:liberal_parsing]
      { col_sep: @column_separator, row_sep: @row_separator, quote: @quote_character, backslash: bytes("\\"), strip: stripped,
        newlines: ["\r\n", "\n", "\r"].map { |text| bytes(text) }, limit: @max_field_size&.to_int, liberal: !!liberal,
        skip_blanks: !!skip_blanks?, skip_lines: !!@skip_lines, **(liberal.is_a?(Hash) ? liberalities(liberal) : {}) }
    end

    def liberalities(given) = %i[backslash_quote double_quote_outside_quote].to_h { |name| [name, !!given[name]] }

    def stripped
      strip = @options[:strip] or return
      if strip.is_a?(String) && strip.size != 1
        raise ArgumentError, strip.empty? ? ":strip must not be an empty String" : ":strip doesn't support 2 or more characters yet"
      end

      spaces = (strip.is_a?(String) ? strip : " \t\f\v").chars.map { |char| encode(char) }
      return spaces unless spaces.intersect?([@column_separator[0], @column_separator[-1]])

      shown = strip.is_a?(String) ? Regexp.escape(strip) : strip
      raise ArgumentError, "The provided strip (#{shown}) and col_sep (#{Regexp.escape(@column_separator)}) options are incompatible."
    end

    # Takes the first line break for the row separator. All that is read on the way is added to head.
    def detect_row_separator(head)
      cr, lf = bytes("\r"), encode("\n")
      @row_separator = lf
      searched = 0
      while (chunk = sample)
        head.force_encoding(Encoding::BINARY) << chunk.b
        text = head.byteslice(searched..).force_encoding(@encoding).scrub
        at_cr, at_lf = text.index(cr), text.index(lf)
        return lf if at_lf && (at_cr.nil? || at_lf < at_cr)
        return at_lf == at_cr + 1 ? encode("\r\n") : encode("\r") if at_cr && at_cr + 1 < text.size

        searched = head.bytesize unless at_cr || !@encoding.ascii_compatible?
      end
      at_cr ? encode("\r") : encode(InputRecordSeparator.value)
    end

    def sample
      read_more if @input.respond_to?(:gets) && !@input.equal?($stdout) && !@input.equal?($stderr)
    rescue IOError
      nil # it is open only for writing
    end

    # The Splitter calls these three.

    def read_more
      return @ahead.tap { @ahead = nil } if @ahead

      chunk = @input.gets(@row_separator.empty? ? nil : @row_separator, CHUNK)
      chunk unless chunk.nil? || chunk.empty?
    end

    def skip?(line) = @skip_lines.is_a?(String) ? line.include?(@skip_lines) : @skip_lines.match(line)

    def refuse(fault, detail)
      raise InvalidEncodingError.new(@encoding, lineno) if fault == :encoding

      message = case fault
                when :size then "Field size exceeded: #{detail} > #{@max_field_size}"
                when :other_newline then "New line must be <#{@row_separator.inspect}> not <#{detail.inspect}>"
                else FAULTS[fault].sub("%s") { detail.inspect }
                end
      raise MalformedCSVError.new(message, lineno)
    end
  end
end
