# frozen_string_literal: true

module Psych
  # Finds the classes and makes the Symbols that a document names.
  class ClassLoader
    known = { BIG_DECIMAL: "BigDecimal", COMPLEX: "Complex", DATA: "Data", DATE: "Date", DATE_TIME: "DateTime", EXCEPTION: "Exception",
              OBJECT: "Object", PSYCH_OMAP: "Psych::Omap", PSYCH_SET: "Psych::Set", RANGE: "Range", RATIONAL: "Rational",
              REGEXP: "Regexp", STRUCT: "Struct", SYMBOL: "Symbol" }
    known.each do |constant, name|
      const_set(constant, name)
      define_method(constant.downcase) { load(name) }
    end
    CACHE = known.except(:BIG_DECIMAL).values.to_h { |name| [name, Object.const_get(name)] }.freeze

    def load(name) = name.nil? || name.empty? ? nil : find(name)

    def symbolize(name)
      symbol
      name.to_sym
    end

    private

    def find(name) = CACHE[name] || resolve(name)

    def resolve(name)
      require "bigdecimal" if name == BIG_DECIMAL
      class_at(name) || class_at("Struct::#{name}") || raise(ArgumentError, "undefined class/module #{name}")
    end

    # Refuses all but those that it is given.
    class Restricted < ClassLoader
      def initialize(classes, symbols)
        super()
        @classes, @symbols = classes, symbols
      end

      def symbolize(name) = @symbols.empty? || @symbols.include?(name) ? super : raise(DisallowedClass.new("load", "Symbol"))

      private

      def find(name) = @classes.include?(name) ? super : raise(DisallowedClass.new("load", name))
    end
  end
end
