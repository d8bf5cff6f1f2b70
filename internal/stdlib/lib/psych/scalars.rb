# frozen_string_literal: true

module Psych
  # Tells what a scalar with no quotes and no tag means.
  class ScalarScanner
    TIME = /\A(-?\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|\s+)(\d\d?):(\d\d):(\d\d)(\.\d*)?(?:\s*(?:(Z)|([-+])(\d\d?):?(\d\d)?))?\z/
    FLOAT = /\A[-+]?(?:\d[\d_,]*\.\d*|\.\d+)(?:[eE][-+]\d+)?\z/
    INTEGER_STRICT = /\A[-+]?(?:0|0b_*[01][01_]*|0_*[0-7][0-7_]*|[1-9][\d_]*|0x_*\h[\h_]*)\z/
    INTEGER_LEGACY = /\A[-+]?(?:0|0b[_,]*[01][01_,]*|0[_,]*[0-7][0-7_,]*|[1-9](?:[_,]?\d)*|0x[_,]*\h[\h_,]*)\z/
    WORDS = { "~" => nil, "null" => nil, "yes" => true, "true" => true, "on" => true, "no" => false, "false" => false, "off" => false,
              ".inf" => Float::INFINITY, "+.inf" => Float::INFINITY, "-.inf" => -Float::INFINITY, ".nan" => Float::NAN }.freeze
    private_constant :WORDS

    attr_reader :class_loader

    def initialize(class_loader, strict_integer: false, parse_symbols: true)
      @class_loader, @strict_integer, @parse_symbols = class_loader, strict_integer, parse_symbols
    end

    # The first byte tells most texts apart: ":" is 58, and digits, signs and the point lie from 43 to 57.
    def tokenize(text)
      first = text.getbyte(0) or return
      return symbol(text) if first == 58
      return number(text) if first >= 43 && first <= 57

      text.bytesize > 5 ? text : WORDS.fetch(text.downcase, text)
    end

    def parse_int(text) = Integer(text.delete(",_"))

    def parse_time(text)
      *clock, seconds, offset = time_fields(text)
      time = class_loader.load("Time").utc(*clock, seconds)
      return time if offset == :utc

      offset ? (time - offset).localtime(offset) : time.localtime
    end

    # Returns year, month, day, hour, minute, second, and an offset that may be :utc or nil.
    def time_fields(text) # :nodoc:
      match = TIME.match(text) or raise ArgumentError, "invalid time: #{text}"
      offset = ((match[10].to_i * 3600) + (match[11].to_i * 60)) * (match[9] == "-" ? -1 : 1) if match[9]
      [*match[1..5].map(&:to_i), "#{match[6]}#{match[7]}".to_r, match[8] ? :utc : offset]
    end

    private

    def symbol(text)
      return text unless @parse_symbols && text.match?(/\A:./)

      class_loader.symbolize(text[/\A:(["'])(.*)\1/, 2]&.delete_prefix(":") || text[1..])
    end

    def number(text)
      return text.to_i if text.match?(/\A[-+]?(?:0|[1-9]\d*)\z/)
      return Float(text.delete(",_").sub(/\.(?!\d)/, "")) if FLOAT.match?(text)
      return parse_int(text) if (@strict_integer ? INTEGER_STRICT : INTEGER_LEGACY).match?(text)

      case text
      when /\A(\d{4})-(1[0-2]|0?\d)-([0-2]?\d|3[01])\z/ then class_loader.date.civil(*text.split("-").map(&:to_i), Date::GREGORIAN)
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
