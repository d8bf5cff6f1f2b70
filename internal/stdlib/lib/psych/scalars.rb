# frozen_string_literal: true

module Psych
  # Finds the classes and makes the Symbols that a document names.
  class ClassLoader
    def load(name)
      require "bigdecimal" if name == "BigDecimal"
      Object.const_get(name)
    rescue NameError
      Struct.const_defined?(name, false) ? Struct.const_get(name) : raise(ArgumentError, "undefined class/module #{name}")
    end

    def symbolize(name) = name.to_sym

    # Refuses all but those that it is given.
    class Restricted < ClassLoader
      def initialize(classes, symbols)
        super()
        @classes = classes.map(&:to_s)
        @symbols = symbols.map(&:to_s)
      end

      def load(name) = @classes.include?(name) ? super : raise(DisallowedClass.new("load", name))

      def symbolize(name)
        raise DisallowedClass.new("load", "Symbol") unless @classes.include?("Symbol") && (@symbols.empty? || @symbols.include?(name))

        super
      end
    end
  end

  # Tells what a scalar with no quotes and no tag means.
  class ScalarScanner
    WORDS = { "" => nil, "~" => nil, "null" => nil, "yes" => true, "true" => true, "on" => true, "no" => false, "false" => false,
              "off" => false, ".inf" => Float::INFINITY, "+.inf" => Float::INFINITY, "-.inf" => -Float::INFINITY,
              ".nan" => Float::NAN }.freeze
    TIME = /\A(-?\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|\s+)(\d\d?):(\d\d):(\d\d)(\.\d*)?(?:\s*(?:(Z)|([-+])(\d\d?):?(\d\d)?))?\z/
    private_constant :WORDS, :TIME
    attr_reader :class_loader

    def initialize(class_loader, strict_integer: false, parse_symbols: true)
      @class_loader, @strict_integer, @parse_symbols = class_loader, strict_integer, parse_symbols
    end

    def tokenize(text)
      first = text.getbyte(0) or return
      return symbol(text) if first == 58
      return number(text) if first >= 43 && first <= 57

      text.bytesize > 5 ? text : WORDS.fetch(text.downcase, text)
    end

    def parse_time(text)
      match = TIME.match(text) or raise ArgumentError, "invalid time: #{text}"
      time = class_loader.load("Time").utc(*match[1..5].map(&:to_i), "#{match[6]}#{match[7]}".to_r)
      return time if match[8]
      return time.localtime unless match[9]

      offset = ((match[10].to_i * 3600) + (match[11].to_i * 60)) * (match[9] == "-" ? -1 : 1)
      (time - offset).localtime(offset)
    end

    private

    def symbol(text)
      return text unless @parse_symbols && text.match?(/\A:./)

      class_loader.symbolize(text[/\A:(["'])(.*)\1/, 2]&.delete_prefix(":") || text[1..])
    end

    def number(text)
      case text
      when /\A[-+]?(?:0|[1-9]\d*)\z/ then text.to_i
      when /\A[-+]?(?:\d[\d_,]*\.\d*|\.\d+)(?:[eE][-+]\d+)?\z/ then Float(text.delete(",_").sub(/\.(?!\d)/, ""))
      when /\A[-+]?(?:0b[_,]*[01][01_,]*|0[_,]*[0-7][0-7_,]*|[1-9](?:[_,]?\d)*|0x[_,]*\h[\h_,]*)\z/
        @strict_integer && text.include?(",") ? text : Integer(text.delete(",_"))
      when /\A\d{4}-(?:1[0-2]|0?\d)-(?:[0-2]?\d|3[01])\z/
        class_loader.load("Date").civil(*text.split("-").map(&:to_i), Date::GREGORIAN)
      when TIME then parse_time(text)
      when /\A[-+]?\d[\d_]*(?::[0-5]?\d){1,2}(\.[\d_]*)?\z/ then sexagesimal(text, Regexp.last_match(1) ? :to_f : :to_i)
      else WORDS.fetch(text.downcase, text)
      end
    rescue ArgumentError
      text
    end

    def sexagesimal(text, conversion) = text.split(":").zip([3600, 60, 1]).sum { |part, unit| part.public_send(conversion) * unit }
  end
end
