# frozen_string_literal: true

module JSON
  # The settings of a generator, which each to_json passes on. The Go side reads the instance variables.
  class State
    TEXTS = %i[indent space space_before object_nl array_nl].freeze
    FLAGS = %i[allow_nan ascii_only script_safe strict].freeze
    SETTINGS = [*TEXTS, *FLAGS, :as_json, :max_nesting, :depth, :buffer_initial_length, :escape_slash, :allow_duplicate_key].freeze
    private_constant :TEXTS, :FLAGS, :SETTINGS

    attr_reader(*TEXTS, :as_json, :script_safe, :strict, :max_nesting, :depth, :buffer_initial_length)

    def self.from_state(options) = options.is_a?(self) ? options : new(options.is_a?(Hash) ? options : nil)
    def self.generate(object, options = nil, io = nil) = new(options).generate(object, io)

    def initialize(options = nil)
      @indent, @space, @space_before, @object_nl, @array_nl = "", "", "", "", ""
      @as_json, @allow_nan, @ascii_only, @max_nesting, @script_safe, @strict = false, false, false, 100, false, false
      @depth, @buffer_initial_length = 0, 1024
      configure(options) if options
    end

    def configure(options)
      refuse_if_frozen
      JSON.__send__(:settings, options).each { |name, value| __send__(:"#{name}=", value) if SETTINGS.include?(name) }
      self
    end
    alias merge configure

    TEXTS.each do |name|
      define_method(:"#{name}=") do |text|
        refuse_if_frozen
        raise TypeError, "wrong argument type #{text.class} (expected String)" if text && !text.is_a?(String)

        instance_variable_set(:"@#{name}", text ? -text : "")
      end
    end

    FLAGS.each do |name|
      define_method(:"#{name}=") { |on| instance_variable_set(:"@#{name}", !!on) }
      define_method(:"#{name}?") { !!instance_variable_get(:"@#{name}") }
    end
    alias escape_slash script_safe
    alias escape_slash? script_safe?
    alias escape_slash= script_safe=

    def as_json=(converter)
      refuse_if_frozen
      @as_json = converter ? converter.to_proc : false
    end

    def max_nesting=(limit)
      @max_nesting = limit ? Integer(limit) : 0
    end

    def depth=(depth)
      @depth = depth ? Integer(depth) : 0
    end

    def buffer_initial_length=(size)
      @buffer_initial_length = size&.positive? ? size : @buffer_initial_length
    end

    def check_circular? = @max_nesting != 0
    def to_h = instance_variables.to_h { |name| [name[1..].to_sym, instance_variable_get(name)] }
    alias to_hash to_h

    def [](name)
      JSON.__send__(:deprecated, "JSON::State#[]")
      respond_to?(name) ? __send__(name) : instance_variable_get(:"@#{name}")
    end

    def []=(name, value)
      JSON.__send__(:deprecated, "JSON::State#[]=")
      respond_to?(:"#{name}=") ? __send__(:"#{name}=", value) : instance_variable_set(:"@#{name}", value)
    end

    def generate(object, io = nil)
      text = generate_text(object)
      io&.write(text)
      io || text
    end

    private

    attr_writer :allow_duplicate_key

    def refuse_if_frozen
      raise FrozenError.new("can't modify frozen #{self.class}: #{inspect}", receiver: self) if frozen?
    end
  end
end
