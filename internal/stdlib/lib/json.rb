# frozen_string_literal: true

# JSON: the options and conveniences around the parser and generator, which are in Go.
module JSON
  VERSION = "2.18.0"
  NaN = Float::NAN
  Infinity = Float::INFINITY
  MinusInfinity = -Infinity
  JSON_LOADED = true
  PRETTY = { indent: "  ", space: " ", object_nl: "\n", array_nl: "\n" }.freeze
  private_constant :PRETTY

  autoload :Coder, "json/coder"
  autoload :GenericObject, "json/generic_object"
  autoload :ParserOptions, "json/hooks"

  class ParserError
    attr_reader :line, :column
  end

  class GeneratorError
    attr_reader :invalid_object

    def initialize(message = nil, invalid_object = nil)
      super(message)
      @invalid_object = invalid_object
    end

    def detailed_message(...) = invalid_object.nil? ? super : "#{super}\nInvalid object: #{invalid_object.inspect}"
  end

  # Text that is JSON already, and is written as it is.
  Fragment = Struct.new(:json) do
    def initialize(json) = super(String.try_convert(json) || raise(TypeError, " no implicit conversion of #{json.class} into String"))
    def to_json(*) = json
  end

  module Ext
    # Options, to be used for many sources.
    class ParserConfig
      def initialize(options)
        @options = options
      end

      def parse(source) = JSON.parse(source, @options)
    end

    # A source with its options, to be parsed later.
    class Parser
      Config = ParserConfig

      def self.parse(source, options) = JSON.parse(source, options)

      def initialize(source, options = nil)
        @source = source
        @options = options
      end

      def source = @source.dup
      def parse = JSON.parse(@source, @options)
    end
  end
  Parser = Ext::Parser
  State = Ext::Generator::State

  @parser, @generator, @state = Parser, Ext::Generator, State
  @load_default_options = { allow_nan: true, allow_blank: true, create_additions: nil }
  @unsafe_load_default_options = { max_nesting: false, allow_nan: true, allow_blank: true, create_additions: true }
  @dump_default_options = { max_nesting: false, allow_nan: true }

  class << self
    attr_accessor :parser, :generator, :state

    %i[load_default_options unsafe_load_default_options dump_default_options].each do |name|
      define_method(:"_#{name}") { instance_variable_get(:"@#{name}") }
      define_method(name) { deprecated("JSON.#{name}") || instance_variable_get(:"@#{name}") }
      define_method(:"#{name}=") { |options| deprecated("JSON.#{name}=") || instance_variable_set(:"@#{name}", options) }
    end

    { restore: :load, unparse: :generate, fast_unparse: :generate, pretty_unparse: :pretty_generate }.each do |old, current|
      define_method(old) { |*args| deprecated("JSON.#{old}", current) || public_send(current, *args) }
    end

    # Warns, if such warnings are on, at the place where the program called the library.
    def deprecation_warning(message, _uplevel = nil)
      return unless Warning[:deprecated]

      library = File.dirname(__FILE__)
      warn(message, uplevel: caller_locations(0).index { |place| !place.path.start_with?(library) }, category: :deprecated)
    end

    def create_id = Thread.current[:"JSON.create_id"] || "json_class"

    def create_id=(name)
      Thread.current[:"JSON.create_id"] = name.dup.freeze
    end

    def [](object, options = nil)
      text = object.to_str if object.respond_to?(:to_str)
      text.is_a?(String) ? parse(text, options) : generate(object, options)
    end

    def parse(source, options = nil)
      if options && (options[:object_class] || options[:array_class] || options[:decimal_class] || options[:create_additions])
        options = ParserOptions.prepare(options)
      end
      parse_text(source, options)
    end

    def parse!(source, options = nil) = parse(source, { max_nesting: false, allow_nan: true, **options })
    def load_file(path, options = nil) = parse(read_file(path), options)
    def load_file!(path, options = nil) = parse!(read_file(path), options)
    def load(source, proc = nil, options = nil) = read(source, proc, options, @load_default_options)
    def unsafe_load(source, proc = nil, options = nil) = read(source, proc, options, @unsafe_load_default_options)

    def fast_generate(object, options = nil)
      deprecated("JSON.fast_generate", :generate)
      generate(object, { max_nesting: false, **options })
    end

    def generate(object, options = nil)
      return generate_text(object, options) if !options || options.is_a?(Hash)

      options.is_a?(State) ? options.generate(object) : raise(TypeError, "wrong argument type #{options.class} (expected Hash)")
    end

    def pretty_generate(object, options = nil)
      return generate(object, options || PRETTY) if !options || options.is_a?(State)

      generate(object, PRETTY.merge(settings(options)))
    end

    # After the object come, in this order and each optional: an IO, a limit on nesting, and options.
    def dump(object, *rest)
      rest.compact!
      options = @dump_default_options.merge(rest.last.is_a?(Hash) ? rest.pop : {})
      io = rest.shift if rest.first.respond_to?(:write) || rest.first.respond_to?(:to_io)
      options[:max_nesting] = rest.last if rest.last
      text = generate_text(object, options)
      io = io.to_io if io && !io.respond_to?(:write)
      io&.write(text)
      io || text
    rescue NestingError
      raise ArgumentError, "exceed depth limit"
    end

    private

    def deprecated(name, successor = nil)
      deprecation_warning("#{name} is deprecated and will be removed in json 3.0.0#{", just use JSON.#{successor}" if successor}")
    end

    def settings(options)
      return options.to_hash if options.respond_to?(:to_hash)

      options.respond_to?(:to_h) ? options.to_h : raise(TypeError, "can't convert #{options.class} into Hash")
    end

    # The generator calls this for a Hash whose keys are of several kinds.
    def check_keys(hash, refuse)
      text, = hash.keys.map(&:to_s).tally.find { |_, count| count > 1 }
      return unless text

      message = "detected duplicate key #{text.inspect} in #{hash.inspect}"
      raise GeneratorError, message if refuse

      deprecation_warning("#{message}.\nThis will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true`")
    end

    def read_file(path) = File.read(path, mode: "rb:bom|utf-8")

    def read(source, proc, options, defaults)
      return read(source, nil, proc, defaults) if proc.is_a?(Hash) && options.nil?

      options = defaults.merge(options.to_h)
      options[:on_load] = proc if proc
      source = text_of(source)
      source = "null" if options[:allow_blank] && (source.nil? || source == "")
      if options[:create_additions].nil? && !options[:symbolize_names] && (options[:match_string] || names_class?(source, options))
        options[:create_additions] = :implicit
      end
      parse(source, options)
    end

    # A wrapper such as a GzipReader is read itself, and not the file beneath it.
    def text_of(source)
      return source.to_str if source.respond_to?(:to_str)
      return source.read if source.respond_to?(:read)

      source.respond_to?(:to_io) ? source.to_io.read : source
    end

    def names_class?(source, options) = source.is_a?(String) && source.b.include?((options[:create_id] || create_id).b)
  end

  # A class that includes JSON gets these as its own.
  %i[parse parse! load unsafe_load load_file load_file! generate pretty_generate fast_generate dump].each do |name|
    private define_method(name) { |*args| JSON.public_send(name, *args) }
  end
end

require "json/state"

module Kernel
  private

  { j: :generate, jj: :pretty_generate }.each do |name, writer|
    define_method(name) do |*objects|
      JSON.__send__(:deprecated, "Kernel##{name}")
      objects.each { |object| puts JSON.public_send(writer, object, allow_nan: true, max_nesting: false) }
      nil
    end
  end

  def JSON(object, options = nil) = JSON[object, options]
end
