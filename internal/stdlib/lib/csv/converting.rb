# frozen_string_literal: true

class CSV
  FieldInfo = Struct.new(:index, :line, :header, :quoted?)
  ConverterEncoding = Encoding::UTF_8
  DateMatcher = /\A(?:(?:\w+,?\s+)?\w+\s+\d\d?,?\s+\d{2,4}|\d{4}-\d\d-\d\d)\z/
  DateTimeMatcher = /\A(?:(?:\w+,?\s+)?\w+\s+\d\d?\s+\d\d?:\d\d?:\d\d?,?\s+\d{2,4}|
                     \d{4}-\d\d-\d\d(?:[T\s]\d\d:\d\d(?::\d\d(?:\.\d+)?(?:[+-]\d\d(?::\d\d)|Z)?)?)?)\z/x

  # Makes a converter that leaves a field as it is if the block gives nil, or finds it malformed.
  lenient = lambda do |&convert|
    lambda do |field|
      return field unless field.is_a?(String)

      convert.call(field.ascii_only? ? field : field.encode(ConverterEncoding)) || field
    rescue ArgumentError, EncodingError
      field
    end
  end
  numeral = /\A\s*[-+]?\.?\d/ # most fields are words, and this turns them away cheaply
  Converters = {
    integer: lenient.call { |text| Integer(text, exception: false) if text.match?(numeral) },
    float: lenient.call { |text| Float(text, exception: false) if text.match?(numeral) },
    numeric: %i[integer float],
    date: lenient.call { |text| Date.parse(text) if DateMatcher.match?(text) },
    date_time: lenient.call { |text| DateTime.parse(text) if DateTimeMatcher.match?(text) },
    time: lenient.call { |text| Time.parse(text) if DateTimeMatcher.match?(text) },
    all: %i[date_time numeric]
  }
  HeaderConverters = {
    downcase: ->(header) { header.encode(ConverterEncoding).downcase },
    symbol: ->(header) { header.encode(ConverterEncoding).downcase.gsub(/[^\s\w]+/, "").strip.gsub(/\s+/, "_").to_sym },
    symbol_raw: ->(header) { header.encode(ConverterEncoding).to_sym }
  }

  # A list of converters, with the values that stand for nil and for an empty field.
  class FieldsConverter
    include Enumerable

    # The option :builtin is the table in which names are looked up. With :keep_nil, converters never see nil.
    def initialize(options = {})
      @converters = []
      @builtin, @keep_nil, @nil_value = options.values_at(:builtin, :keep_nil, :nil_value)
      @empty_value = options.fetch(:empty_value, "")
      @idle = @nil_value.nil? && @empty_value == ""
    end

    def add_converter(name = nil, &block)
      converter = name.nil? || name.respond_to?(:call) ? name || block : @builtin&.[](name)
      raise ArgumentError, "unknown converter: #{name.inspect}" unless converter
      return converter.each { |part| add_converter(part) } if converter.is_a?(Array)

      @idle = false
      @converters << converter
    end

    def each(&) = @converters.each(&)
    def empty? = @converters.empty?

    # quoting answers quoted?(index), unless it is nil.
    def convert(fields, headers, lineno, quoting = nil)
      return fields if @idle

      index = -1
      fields.map do |field|
        index += 1
        field = field.nil? ? @nil_value : @empty_value if field.nil? || (field == "" && @empty_value != "")
        field.nil? && @keep_nil ? nil : apply(field, index, headers, lineno, quoting)
      end
    end

    private

    # Each converter is tried in turn, for as long as the field is still a String.
    def apply(field, index, headers, lineno, quoting)
      @converters.each do |converter|
        info = FieldInfo.new(index, lineno, headers&.at(index), quoting&.quoted?(index) || false) unless converter.arity == 1
        field = info ? converter[field, info] : converter[field]
        break unless field.is_a?(String)
      end
      field
    end
  end
end
