# frozen_string_literal: true

require "date"
require "forwardable"
require "stringio"
require "strscan"
require "time"

# Comma-separated values. A CSV wraps an IO, and makes a Parser or a Writer when it first needs one.
class CSV
  include Enumerable
  extend Forwardable
  private_constant :Splitter, :Quoter

  VERSION = "3.3.5"
  DEFAULT_OPTIONS = {
    col_sep: ",", row_sep: :auto, quote_char: '"', field_size_limit: nil, max_field_size: nil, converters: nil, unconverted_fields: nil,
    headers: false, return_headers: false, header_converters: nil, skip_blanks: false, skip_lines: nil, liberal_parsing: false,
    nil_value: nil, empty_value: "", strip: false, write_headers: nil, quote_empty: true, force_quotes: false, write_converters: nil,
    write_nil_value: nil, write_empty_value: ""
  }.freeze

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

  module InputRecordSeparator
    def self.value = "\n"
  end

  # Tab-separated values.
  class TSV < CSV
    def initialize(data, **options) = super(data, col_sep: "\t", **options)
  end

  attr_reader :encoding

  def initialize(data, encoding: nil, external_encoding: nil, internal_encoding: nil, **options)
    raise ArgumentError, "Cannot parse nil as CSV" if data.nil?

    @options = DEFAULT_OPTIONS.merge(options)
    refuse_options(options.keys - OPTION_NAMES) if @options.size > DEFAULT_OPTIONS.size
    external, internal = encoding.to_s.sub(/\Abom\|/i, "").split(":") if encoding
    external, internal = external_encoding || external, internal_encoding || internal
    @io = data.is_a?(String) ? StringIO.new(recoded(data, external, internal)) : data
    @encoding = io_encoding || Encoding.find(internal || external || Encoding.default_internal || Encoding.default_external)
    @options[:encoding], @options[:force_encoding] = @encoding, !encoding.nil?
    writer if options[:write_headers]
  end

  def col_sep = parser.column_separator
  def row_sep = parser.row_separator
  def quote_char = parser.quote_character
  def field_size_limit = parser.field_size_limit
  def max_field_size = parser.max_field_size
  def skip_lines = parser.skip_lines
  def line = parser.line
  def lineno = (@writer || @parser)&.lineno || 0
  def liberal_parsing? = !!@options[:liberal_parsing]
  %i[force_quotes return_headers skip_blanks unconverted_fields write_headers].each do |name|
    define_method(:"#{name}?") { @options[name] }
  end

  %i[binmode close close_read close_write closed? external_encoding fcntl fileno flush fsync internal_encoding isatty pid
     pos pos= reopen seek string sync sync= tell truncate tty?].each do |name|
    define_method(name) { |*args| @io.public_send(name, *args) }
  end
  %i[flock ioctl stat to_i].each do |name|
    define_method(name) { |*args| @io.respond_to?(name) ? @io.public_send(name, *args) : raise(NotImplementedError) }
  end

  def binmode? = @io.respond_to?(:binmode?) && @io.binmode?
  def path = (@io.path if @io.respond_to?(:path))
  def to_io = @io.respond_to?(:to_io) ? @io.to_io : @io
  def eof? = parser.eof?
  alias eof eof?
  def headers = (@writer || parser).headers || (true if @options[:headers])
  def header_row? = parser.header_row?
  def converters = fields_converter.map { |converter| Converters.key(converter) || converter }
  def header_converters = header_converter.map { |converter| HeaderConverters.key(converter) || converter }
  def convert(name = nil, &) = fields_converter.add_converter(name, &)
  def header_convert(name = nil, &) = header_converter.add_converter(name, &)

  def rewind
    @parser = nil
    @writer&.rewind
    @io.rewind
  end

  def inspect
    type = { $stdout => "$stdout", $stdin => "$stdin", $stderr => "$stderr" }.find { |io, _| io.equal?(@io) }&.last || @io.class
    settings = { lineno:, col_sep:, row_sep:, quote_char:, skip_blanks: skip_blanks?, liberal_parsing: liberal_parsing?, headers: }
    shown = settings.filter_map { |name, value| " #{name}:#{value.inspect}" if value }.join
    "#<#{self.class} io_type:#{type}#{" io_path:#{path.inspect}" if path} encoding:#{encoding}#{shown}>"
  end

  def shift = parser.shift
  alias gets shift
  alias readline shift

  def each(&block) = block ? parser.parse(&block) : to_enum(:each)

  def read
    rows = to_a
    parser.use_headers? ? Table.new(rows, headers: parser.headers) : rows
  end
  alias readlines read

  def <<(row)
    writer << row
    self
  end
  alias add_row <<
  alias puts <<

  private

  def refuse_options(names) = raise(ArgumentError, "unknown keyword#{"s" if names.size > 1}: #{names.map(&:inspect).join(", ")}")

  def recoded(text, external, internal)
    text = text.dup.force_encoding(external) if external && Encoding.find(external) != text.encoding
    internal ? text.encode(internal) : text
  end

  def io_encoding
    (@io.internal_encoding if @io.respond_to?(:internal_encoding)) || (@io.external_encoding if @io.respond_to?(:external_encoding))
  end

  def converter(names, builtin, nil_value = @options[:nil_value], empty_value = @options[:empty_value])
    list = FieldsConverter.new({ builtin:, nil_value:, empty_value:, keep_nil: builtin.equal?(HeaderConverters) })
    [*names].each { |name| list.add_converter(name) } if names
    list
  end

  def fields_converter = @fields_converter ||= converter(@options[:converters], Converters)
  def header_converter = @header_converter ||= converter(@options[:header_converters], HeaderConverters)
  def parser = @parser ||= Parser.new(@io, @options, fields_converter, @options[:headers] && header_converter)

  def writer
    return @writer if @writer

    options = @parser ? @options.merge(row_sep: @parser.row_separator) : @options
    converters = converter(options[:write_converters], nil, options[:write_nil_value], options[:write_empty_value])
    @writer = Writer.new(@io, options, converters, options[:headers] && header_converter)
  end
end

require "csv/shortcuts"
require "csv/converting"
require "csv/reading"
require "csv/writing"
require "csv/rows"
require "csv/tables"

class Array
  def to_csv(**options) = CSV.generate_line(self, **options)
end

class String
  def parse_csv(**options) = CSV.parse_line(self, **options)
end

def CSV(...) = CSV.instance(...)
