# frozen_string_literal: true

require "stringio"
require "csv/reader"
require "csv/row"

require "date"

# Comma-separated values.
class CSV
  include Enumerable
  VERSION = "3.3.5"

  autoload :Table, "csv/table"

  class MalformedCSVError < RuntimeError
    attr_reader :line_number
    alias lineno line_number

    def initialize(message, line_number)
      @line_number = line_number
      super("#{message} in line #{line_number}.")
    end
  end

  class InvalidEncodingError < MalformedCSVError
    attr_reader :encoding

    def initialize(encoding, line_number)
      @encoding = encoding
      super("Invalid byte sequence in #{encoding}", line_number)
    end
  end

  FieldInfo = Struct.new(:index, :line, :header, :quoted?)
  DateMatcher = /\A(?:(?:\w+,?\s+)?\w+\s+\d\d?,?\s+\d{2,4}|\d{4}-\d\d-\d\d)\z/
  DateTimeMatcher = /\A(?:(?:\w+,?\s+)?\w+\s+\d\d?\s+\d\d?:\d\d?:\d\d?,?\s+\d{2,4}|
                     \d{4}-\d\d-\d\d(?:[T\s]\d\d:\d\d(?::\d\d(?:\.\d+)?(?:[+-]\d\d(?::\d\d)|Z)?)?)?)\z/x
  parsing = lambda do |pattern, library, type|
    lambda do |field|
      require library
      field.is_a?(String) && field.match?(pattern) ? Object.const_get(type).parse(field) : field
    rescue ArgumentError, EncodingError
      field
    end
  end
  Converters = {
    integer: ->(field) { Integer(field, exception: false) || field }, float: ->(field) { Float(field, exception: false) || field },
    numeric: %i[integer float], date: parsing[DateMatcher, "date", :Date], date_time: parsing[DateTimeMatcher, "date", :DateTime],
    time: parsing[DateTimeMatcher, "time", :Time], all: %i[date_time numeric]
  }
  HeaderConverters = {
    downcase: ->(header) { header.encode(Encoding::UTF_8).downcase }, symbol_raw: ->(header) { header.encode(Encoding::UTF_8).to_sym },
    symbol: ->(header) { header.encode(Encoding::UTF_8).downcase.gsub(/[^\s\w]+/, "").strip.gsub(/\s+/, "_").to_sym }
  }
  DEFAULT_OPTIONS = {
    col_sep: ",", row_sep: :auto, quote_char: '"', field_size_limit: nil, max_field_size: nil, converters: nil, unconverted_fields: nil,
    headers: false, return_headers: false, header_converters: nil, skip_blanks: false, skip_lines: nil, liberal_parsing: false,
    nil_value: nil, empty_value: "", strip: false, force_quotes: false, quote_empty: true, write_headers: nil, write_converters: nil,
    write_nil_value: nil, write_empty_value: ""
  }.freeze

  class << self
    def open(path, mode = "r", **options)
      file_options = options.except(*DEFAULT_OPTIONS.keys)
      plain = mode.is_a?(String) && mode.match?(/\Art?\z/) && file_options.keys.grep(/encoding/).empty?
      file_options[:encoding] = "bom|utf-8" if plain && Encoding.default_external == Encoding::UTF_8
      io = path.is_a?(StringIO) ? StringIO.new(path.string, mode) : File.open(path, mode, **file_options)
      csv = new(io, **options.slice(*DEFAULT_OPTIONS.keys))
      block_given? ? yield(csv) : csv
    ensure
      io&.close if block_given? || csv.nil?
    end

    def foreach(path, mode = "r", **, &block)
      block ? self.open(path, mode, **) { |csv| csv.each(&block) } : to_enum(:foreach, path, mode, **)
    end
    def read(path, **) = self.open(path, **, &:read)
    alias readlines read
    def table(path, **) = read(path, headers: true, converters: :numeric, header_converters: :symbol, **)
    def parse(data, **, &block) = block ? new(data, **).each(&block) : new(data, **).read
    def parse_line(line, **) = new(line, **).shift
    def generate_lines(rows, **) = generate(**) { |csv| rows.each { |row| csv << row } }
    def generate_line(row, **) = generate(**) { |csv| csv << row }

    def generate(text = nil, encoding: nil, **)
      io = StringIO.new(text || String.new(encoding: encoding || Encoding::UTF_8))
      io.seek(0, IO::SEEK_END)
      yield new(io, **)
      io.string
    end

    def instance(data = $stdout, **options)
      csv = (@instances ||= {})[[data.object_id, options]] ||= new(data, **options)
      block_given? ? yield(csv) : csv
    end

    def filter(input = ARGF, output = $stdout, **options)
      reading, writing = [%w[in out], %w[out in]].map do |own, other|
        options.reject { |key, _| key.match?(/\A#{other}(?:put)?_/) }.transform_keys { |key| key.to_s.sub(/\A#{own}(?:put)?_/, "").to_sym }
      end
      announce = writing[:write_headers] && writing[:headers] == true
      target = new(output, **writing)
      new(input, **reading, return_headers: reading[:return_headers] || announce).each do |row|
        yield row
        target << row
      end
    end
  end

  attr_reader :lineno, :encoding

  def initialize(data, encoding: nil, **options)
    raise ArgumentError, "Cannot parse nil as CSV" if data.nil?

    unknown = options.keys - DEFAULT_OPTIONS.keys
    raise ArgumentError, "unknown keyword#{"s" if unknown.size > 1}: #{unknown.map(&:inspect).join(", ")}" if unknown.any?

    external, internal = encoding.to_s.sub(/\Abom\|/i, "").split(":")
    data = data.dup.force_encoding(external).encode(internal || external) if external && data.is_a?(String)
    @io = data.is_a?(String) ? StringIO.new(data) : data
    @options = DEFAULT_OPTIONS.merge(options)
    @encoding = (@io.internal_encoding || @io.external_encoding if @io.respond_to?(:external_encoding)) || Encoding.default_external
    @converters = expand(options[:converters], Converters)
    @header_converters = expand(options[:header_converters], HeaderConverters)
    @write_converters = expand(options[:write_converters], {})
    restart
    self << given_headers if options[:write_headers] && given_headers
  end

  %i[col_sep quote_char field_size_limit max_field_size skip_lines].each { |name| define_method(name) { @options[name] } }
  %i[force_quotes liberal_parsing return_headers skip_blanks unconverted_fields write_headers].each do |name|
    define_method(:"#{name}?") { !!@options[name] }
  end
  %i[binmode binmode? close close_read close_write closed? external_encoding fileno flock flush fsync internal_encoding isatty pid
     pos pos= reopen seek stat string sync sync= tell truncate tty?].each do |name|
    define_method(name) { |*args| @io.public_send(name, *args) }
  end

  def path = (@io.path if @io.respond_to?(:path))
  def to_io = @io.respond_to?(:to_io) ? @io.to_io : @io
  def row_sep = reader.row_sep.encode(encoding)
  def line = reader.line
  def eof? = reader.eof?
  alias eof eof?
  def headers = @headers || given_headers || (true if @options[:headers])
  def header_row? = !!@options[:headers] && @headers.nil?
  def converters = @converters.map { |converter| Converters.key(converter) || converter }
  def header_converters = @header_converters.map { |converter| HeaderConverters.key(converter) || converter }
  def convert(name = nil, &block) = @converters.concat(expand(name || block, Converters))
  def header_convert(name = nil, &block) = @header_converters.concat(expand(name || block, HeaderConverters))
  def rewind = @io.rewind.tap { restart }

  def inspect
    "#<#{self.class} io_type:#{@io.class} encoding:#{encoding} lineno:#{lineno} col_sep:#{col_sep.inspect} " \
      "row_sep:#{row_sep.inspect} quote_char:#{quote_char.inspect}#{" headers:#{headers.inspect}" if headers}>"
  end

  def shift
    if header_row?
      names = given_headers || next_fields or return
      @headers = apply(@header_converters, names, nil).map { |name| name.is_a?(String) ? -name : name }
      return Row.new(@headers, names, true) if @options[:return_headers]
    end
    raw = next_fields or return
    fields = apply(@converters, substitute(raw, @options[:nil_value], @options[:empty_value]), @headers)
    row = @headers ? Row.new(@headers, fields) : fields
    row.define_singleton_method(:unconverted_fields) { raw } if @options[:unconverted_fields]
    row
  end
  alias gets shift
  alias readline shift

  def each
    return to_enum(:each) unless block_given?

    while (row = shift) do yield row end
  end

  def read = to_a.then { |rows| @options[:headers] ? Table.new(rows, headers: @headers) : rows }
  alias readlines read

  def <<(row)
    @write_headers ||= given_headers || (row.is_a?(Hash) ? row.keys : row.to_a if @options[:headers])
    row = row.is_a?(Row) ? row.fields : row.is_a?(Hash) ? row.values_at(*@write_headers) : row
    fields = apply(@write_converters, substitute(row, @options[:write_nil_value], @options[:write_empty_value]), nil)
    ending = @options[:row_sep] == :auto ? @reader&.row_sep || "\n" : @options[:row_sep]
    @io << (fields.map.with_index { |field, i| quote(field, i) }.join(col_sep) << ending)
    @lineno += 1
    self
  end
  alias add_row <<
  alias puts <<

  private

  def restart = (@reader, @headers, @lineno = nil, nil, 0)
  def reader = @reader ||= Reader.new(@io, encoding, @options)
  def next_fields = reader.shift.tap { @lineno = @reader.lineno }
  def expand(names, table) = [names].flatten.compact.flat_map { |name| name.is_a?(Symbol) ? expand(table[name], table) : name }

  def given_headers
    given = @options[:headers]
    given.is_a?(String) ? CSV.parse_line(given, col_sep:, quote_char:) : (given if given.is_a?(Array))
  end

  def substitute(fields, for_nil, for_empty)
    for_nil.nil? && for_empty == "" ? fields : fields.map { |field| field.nil? ? for_nil : field == "" ? for_empty : field }
  end

  # Each converter is tried in turn, for as long as the field is still a String.
  def apply(converters, fields, names)
    return fields if converters.empty?

    fields.map.with_index do |field, i|
      next if field.nil?

      converters.each do |convert|
        field = convert.arity == 1 ? convert[field] :
          convert[field, FieldInfo.new(i, lineno, names&.at(i), @reader&.quoted?(i))]
        break unless field.is_a?(String)
      end
      field
    end
  end

  def quote(field, index)
    forced = @options[:force_quotes]
    forced = forced.any? { |key| key == index || key.to_s == @write_headers&.at(index).to_s } if forced.is_a?(Array)
    text = field.to_s
    mark = @options[:quote_char] or return text
    @special ||= Regexp.union("\r", "\n", mark, *col_sep.chars)
    needed = text.empty? ? !field.nil? && @options[:quote_empty] : text.valid_encoding? && @special.match?(text)
    forced || needed ? "#{mark}#{text.gsub(mark) { mark * 2 }}#{mark}" : text
  end
end

class Array
  def to_csv(**) = CSV.generate_line(self, **)
end

class String
  def parse_csv(**) = CSV.parse_line(self, **)
end

def CSV(...) = CSV.instance(...)
