# frozen_string_literal: true

class CSV
  # Writes rows. A Quoter, in Go, decides which fields need quotes.
  class Writer
    BREAKS = ["\r", "\n"].freeze
    private_constant :BREAKS

    attr_reader :lineno, :headers

    def initialize(output, options, converter = FieldsConverter.new, header_converter = FieldsConverter.new)
      @output, @options, @encoding, @lineno = output, options, options[:encoding], 0
      @column_separator = encode(options[:col_sep])
      @row_separator = encode(options[:row_sep] == :auto ? InputRecordSeparator.value : options[:row_sep])
      mark = encode(options[:quote_char])
      breaks = @encoding.ascii_compatible? ? BREAKS : BREAKS.map { |text| encode(text) }
      special = @column_separator.chars.push(mark, @row_separator, *breaks)
      @quoter = Quoter.new(mark.empty? ? nil : mark, special, options[:quote_empty])
      @converter = converter
      names = given_headers
      @headers = names && header_converter.convert(names, nil, 0)
      @forced = forced_columns(options[:force_quotes], names)
      self << names if names && options[:write_headers]
    end

    def <<(row)
      learn_headers(row) if @options[:headers] && !@headers
      @lineno += 1
      fields = @converter.convert(fields_of(row), nil, @lineno)
      fields = fields.map { |field| field.nil? ? nil : encode(field) } unless @encoding.ascii_compatible?
      line = @quoter.quote(fields, @forced).join(@column_separator) << @row_separator
      line.force_encoding(@encoding) if line.encoding == Encoding::US_ASCII && @encoding.ascii_compatible?
      @output << (@options[:force_encoding] ? line.encode(@encoding) : line)
      self
    end

    def rewind
      @lineno = 0
      @headers = nil unless given_headers
    end

    private

    def encode(text) = text.to_s.encode(@encoding)

    def given_headers
      given = @options[:headers]
      given.is_a?(String) ? CSV.parse_line(given, **@options.slice(:col_sep, :row_sep, :quote_char)) : (given if given.is_a?(Array))
    end

    def learn_headers(row)
      @headers = case row
                 when Hash then row.keys
                 when Row then row.headers
                 else fields_of(row)
                 end
      self << @headers if row.is_a?(Hash) && @options[:write_headers]
    end

    def fields_of(row)
      case row
      when Array then row
      when Row then row.fields
      when Hash then @headers ? @headers.map { |name| row[name] } : raise(ArgumentError, "a Hash can be written only with :headers")
      else [].tap { |fields| row.each { |field| fields << field } }
      end
    end

    # Returns true or false for all the columns, or an Array with one of those for each.
    def forced_columns(wanted, names)
      return !!wanted unless wanted.is_a?(Array)

      wanted.each_with_object([]) do |key, columns|
        index = column_of(key, names) { |problem| raise ArgumentError, "#{problem}: #{key.inspect}: #{wanted.inspect}" }
        columns[index] = true if index && index >= 0
      end
    end

    def column_of(key, names)
      return key if key.is_a?(Integer)

      yield ":force_quotes element must be field index or field name" unless key.is_a?(String) || key.is_a?(Symbol)
      yield ":headers is required when you use field name in :force_quotes" unless names
      names.index { |name| name.to_s == key.to_s }
    end
  end
end
