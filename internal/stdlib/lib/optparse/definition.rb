# frozen_string_literal: true

class OptionParser
  ArgumentStyle = { NONE: Switch::NoArgument, REQUIRED: Switch::RequiredArgument, OPTIONAL: Switch::OptionalArgument }.freeze
  NoArgument, RequiredArgument, OptionalArgument = ArgumentStyle.keys.map { [it, nil].freeze }
  NO_ARGUMENT, REQUIRED_ARGUMENT, OPTIONAL_ARGUMENT = ArgumentStyle.keys

  # Reads the arguments of OptionParser#on, which may come in any order.
  class Definition
    # The block finds the pattern and conversion of a type.
    def initialize(parts, block)
      @fields = { short: [], long: [], desc: [], block: }
      parts.each do |part|
        type = yield(part) unless part.is_a?(String)
        type ? accept(*type) : read(part)
      end
    end

    # Returns the switch, or if none was named, the description as plain lines of the summary.
    def switch
      @style ||= Switch::RequiredArgument if @fields[:short].any? { it.size > 2 } # "-[0-9]" is its own argument
      return (@style || Switch::NoArgument).new(**@fields) if @fields[:short].any? || @fields[:long].any?

      @style || @fields[:block] ? raise(ArgumentError, "no switch given") : @fields[:desc].join("\n")
    end

    private

    def accept(pattern, conversion)
      @fields[:pattern] ||= pattern
      @fields[:conv] = conversion
    end

    def read(part)
      case part
      when String then read_text(part)
      when Proc, Method then @fields[:block] = part
      when Array, Set then choices(part.to_h { it.is_a?(Array) ? [it.first, it.last] : [it, it] })
      when Hash then choices(part)
      when Range then @fields[:values] = part
      when *ArgumentStyle.keys then @style = ArgumentStyle[part]
      when Module then raise ArgumentError, "unsupported argument type: #{part}"
      else part.respond_to?(:match) ? @fields[:pattern] = part : @fields[:desc] << part.to_s
      end
    end

    def choices(table)
      return @fields[:values] = table.values if @fields[:conv] && table.keys.none? { it.is_a?(String) || it.is_a?(Symbol) }

      @fields[:pattern] = @fields[:pattern].is_a?(Hash) ? @fields[:pattern].merge(table) : table
    end

    def read_text(text)
      case text
      when /\A--(\[no-\])?[^\[\]=\s]*/ then name(:long, Regexp.last_match)
      when /\A-\[\^?\]?[^\]]*\]/, /\A-./ then name(:short, Regexp.last_match)
      when /\A=/ then argument(text)
      else @fields[:desc] << text
      end
    end

    def name(kind, found)
      @fields[kind] << found[0]
      argument(found.post_match) unless found.post_match.empty?
    end

    def argument(text)
      @fields[:arg] = text
      @style = case text
               when /\A=?\[/ then Switch::OptionalArgument
               when /\A\s+\[/ then Switch::PlacedArgument
               else Switch::RequiredArgument
               end
    end
  end
  private_constant :Definition
end
