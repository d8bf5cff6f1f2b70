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
  autoload :Hooks, "json/hooks"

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
  class Fragment
    attr_reader :json

    def initialize(json)
      @json = String.try_convert(json) or raise TypeError, " no implicit conversion of #{json.class} into String"
    end

    def to_json(*) = json
  end

  State = Ext::Generator::State

  # The settings of a generator, which each to_json passes on. The Go side reads the instance variables.
  class State
    DEFAULTS = { indent: "", space: "", space_before: "", object_nl: "", array_nl: "", as_json: false, allow_nan: false,
                 ascii_only: false, max_nesting: 100, script_safe: false, strict: false, depth: 0, buffer_initial_length: 1024 }.freeze
    private_constant :DEFAULTS
    attr_accessor(*DEFAULTS.keys)

    def self.from_state(options) = options.is_a?(self) ? options : new(options.is_a?(Hash) ? options : nil)
    def self.generate(object, options = nil, io = nil) = new(options).generate(object, io)

    def initialize(options = nil)
      configure(DEFAULTS)
      configure(options) if options
    end

    def configure(options)
      options.to_h.each { |name, value| self[name] = value if respond_to?(:"#{name}=") }
      @max_nesting ||= 0
      self
    end
    alias merge configure
    alias escape_slash script_safe
    alias escape_slash= script_safe=

    def allow_nan? = !!@allow_nan
    def ascii_only? = !!@ascii_only
    def script_safe? = !!@script_safe
    def strict? = !!@strict
    def check_circular? = @max_nesting != 0
    def [](name) = respond_to?(name) ? __send__(name) : instance_variable_get(:"@#{name}")
    def to_h = instance_variables.to_h { |name| [name[1..].to_sym, instance_variable_get(name)] }
    alias to_hash to_h

    def []=(name, value)
      respond_to?(:"#{name}=") ? __send__(:"#{name}=", value) : instance_variable_set(:"@#{name}", value)
    end

    def generate(object, io = nil)
      text = generate_text(object)
      io&.write(text)
      io || text
    end
  end

  module Ext
    # A source with its options, to be parsed later.
    class Parser
      attr_reader :source

      def initialize(source, options = nil)
        @source = source
        @options = options
      end

      def parse = JSON.parse(@source, @options)
    end
  end
  Parser = Ext::Parser

  class << self
    attr_accessor :load_default_options, :unsafe_load_default_options, :dump_default_options

    def parser = Parser
    def generator = Ext::Generator
    def state = State
    def create_id = Thread.current[:"JSON.create_id"] || "json_class"

    def create_id=(name)
      Thread.current[:"JSON.create_id"] = name.dup.freeze
    end

    def [](object, options = nil) = object.respond_to?(:to_str) ? parse(object.to_str, options) : generate(object, options)

    def parse(source, options = nil)
      if options && (options[:object_class] || options[:array_class] || options[:decimal_class] || options[:create_additions])
        options = Hooks.add_to(options)
      end
      parse_text(source, options)
    end

    def parse!(source, options = nil) = parse(source, { max_nesting: false, allow_nan: true, **options })
    def load_file(path, options = nil) = parse(File.read(path, encoding: Encoding::UTF_8), options)
    def load_file!(path, options = nil) = parse!(File.read(path, encoding: Encoding::UTF_8), options)
    def load(source, proc = nil, options = nil) = read(source, proc, options, load_default_options)
    def unsafe_load(source, proc = nil, options = nil) = read(source, proc, options, unsafe_load_default_options)
    def generate(object, options = nil) = generate_text(object, options)
    def fast_generate(object, options = nil) = generate(object, { max_nesting: false, **options })

    def pretty_generate(object, options = nil)
      generate(object, options.is_a?(State) ? options : PRETTY.merge(options.to_h))
    end
    alias restore load
    alias unparse generate
    alias pretty_unparse pretty_generate

    # After the object come, in this order and each optional: an IO, a limit on nesting, and options.
    def dump(object, *rest)
      options = dump_default_options.merge(rest.last.is_a?(Hash) ? rest.pop : {})
      io = rest.shift if rest.first.respond_to?(:write) || rest.first.respond_to?(:to_io)
      options[:max_nesting] = rest.last if rest.last
      text = generate_text(object, options)
      io = io.to_io if io.respond_to?(:to_io)
      io&.write(text)
      io || text
    rescue NestingError
      raise ArgumentError, "exceed depth limit"
    end

    private

    def read(source, proc, options, defaults)
      return read(source, nil, proc, defaults) if proc.is_a?(Hash) && options.nil?

      options = defaults.merge(options.to_h)
      options[:on_load] = proc if proc
      source = source.to_io if source.respond_to?(:to_io)
      source = source.read if !source.respond_to?(:to_str) && source.respond_to?(:read)
      source = "null" if options[:allow_blank] && (source.nil? || source == "")
      options[:create_additions] = true if options[:create_additions].nil? && !options[:symbolize_names] && names_class?(source)
      parse(source, options)
    end

    def names_class?(source) = source.is_a?(String) && source.b.include?(create_id)
  end

  self.load_default_options = { allow_nan: true, allow_blank: true, create_additions: nil }
  self.unsafe_load_default_options = { max_nesting: false, allow_nan: true, allow_blank: true, create_additions: true }
  self.dump_default_options = { max_nesting: false, allow_nan: true }

  # A class that includes JSON gets these as its own.
  %i[parse parse! load unsafe_load load_file load_file! generate pretty_generate fast_generate dump].each do |name|
    private define_method(name) { |*args| JSON.public_send(name, *args) }
  end
end

module Kernel
  private

  def j(*objects) = objects.each { |object| puts JSON.generate(object, allow_nan: true, max_nesting: false) } && nil
  def jj(*objects) = objects.each { |object| puts JSON.pretty_generate(object, allow_nan: true, max_nesting: false) } && nil
  def JSON(object, options = nil) = JSON[object, options]
end
