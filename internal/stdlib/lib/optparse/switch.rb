# frozen_string_literal: true

class OptionParser
  # One switch. Its subclass says how it takes an argument.
  class Switch
    class << self
      # Returns the subclass for the way that an argument is written in a definition.
      def guess(text)
        style = case text
                when "" then self
                when /\A=?\[/ then OptionalArgument
                when /\A\s+\[/ then PlacedArgument
                else RequiredArgument
                end
        incompatible_argument_styles(text, style) unless self >= style
        style
      end

      def incompatible_argument_styles(text, style) = raise(ArgumentError, "#{text}: incompatible argument styles\n  #{self}, #{style}")
      def pattern = NilClass
    end

    attr_reader :pattern, :conv, :short, :long, :arg, :desc, :block

    def initialize(pattern = nil, conv = nil, short = nil, long = nil, arg = nil, desc = ([] if short || long),
                   block = nil, values = nil, &given)
      @pattern, @conv, @short, @long, @arg, @desc, @block, @values = pattern, conv, short, long, arg, desc, block || given, values
    end

    def switch_name = (long.first || short.first).sub(/\A-+(\[no-\])?/, "")
    def match_nonswitch?(word) = (pattern =~ word unless short || long)
    def omitted_argument(values) = values.size == 3 && values.last.nil? ? values[0, 2] : values

    def add_banner(text)
      text << " [#{desc.join}]..." unless short || long || desc.nil? || desc.join.empty?
      text
    end

    # Yields the lines of the help text. A name is left out if the table of its kind has it already, and is then put there.
    def summarize(shorts_shown = {}, longs_shown = {}, width = 1, max = width - 1, indent = "")
      shorts, longs = claim(short, shorts_shown), claim(long, longs_shown)
      return if shorts.empty? && longs.empty?

      texts = desc.dup
      labels = labels(shorts, longs, max)
      widest = labels.map(&:size).max
      until labels.empty? && texts.empty?
        label = labels.shift || ""
        text = texts.shift if widest <= width || (label.size < width && texts.first && !texts.first.empty?)
        yield indent + (text.nil? || text.empty? ? label : "#{label.ljust(width)} #{text}")
        widest, text = (label.size >= widest ? labels.map(&:size).max || 0 : widest), nil
      end
      self
    end

    def compsys(shorts_shown, longs_shown)
      (claim(short, shorts_shown) + claim(long, longs_shown)).each do |name|
        (name.include?("[no-]") ? ["", "no-"] : [""]).each { |prefix| yield name.sub("[no-]", prefix), desc.join }
      end
    end

    def pretty_head = self.class.name[/\w+\z/].sub(/(?<!No)Argument/, "")
    def pretty_print(printer) = printer.group(1, "(", ")") { pretty_print_contents(printer) }

    def pretty_print_contents(printer)
      printer.text "#{pretty_head}:#{"#{block.source_location&.join(":")}:" if block}"
      [*short, *long].each do |name|
        printer.breakable
        printer.text name
      end
    end

    # Runs the block, and returns its result or else the value.
    def call(*values)
      return values.first unless block

      fixed = block.is_a?(Method) || block.lambda?
      values = Array.new(block.arity) { |i| values[i] } if fixed && block.arity >= 0
      values = [nil] if fixed && values.empty? && block.arity < -1
      block.call(*values)
    end

    private

    def claim(names, shown) = Array(names).reject { |name| shown[name] }.each { |name| shown[name] = true }

    def labels(shorts, longs, max)
      lines = [shorts.join(", ")]
      longs.each do |name|
        lines << "" if shorts.any? && lines.last.size + name.size + (lines.one? ? arg.to_s.size : 0) >= max
        lines[-1] += "#{lines.last.empty? ? "    " : ", "}#{name}"
      end
      lines[0] += lines.one? ? arg : "#{arg.sub(/\A(\[?)=/, '\1')}," if arg
      lines
    end

    # Returns the parts of the argument that text starts with, and the text that is left over. The parts are nil if there is none.
    def match(text)
      found = pattern ? pattern.match(text) : [text]
      return [nil, text] unless found

      parts = found.is_a?(String) ? [found] : found.to_a
      return [parts, nil] unless parts.first.is_a?(String)

      text.start_with?(parts.first) ? [parts, (text[parts.first.size..] unless parts.first == text)] : raise(InvalidArgument, text)
    end

    def convert(parts)
      value = conv ? conv.call(*parts) : SPLAT_PROC.call(*parts)
      raise InvalidArgument, parts.first if @values && !@values.include?(value)

      [value]
    end

    # Only in a cluster of short switches may letters be left over, as further switches.
    def take(text, clustered)
      parts, rest = match(text)
      raise InvalidArgument, text if (rest && !clustered) || (parts.nil? && is_a?(RequiredArgument))

      [parts ? convert(parts) : omitted, rest]
    end

    # With no argument a block is given nothing, so that its own default holds. A truth value has one of its own.
    def omitted = pattern.is_a?(CompletingHash) && pattern.key?("nil") && conv ? [conv.call(nil)] : []

    # In each parse, attached is the rest of the switch's own word, and argv the words after it.
    # The result is what the block is to be given, and the letters that were not used.

    class NoArgument < Switch
      def self.incompatible_argument_styles(*) = nil
      def self.pattern = Object

      def parse(attached, _argv, clustered = false)
        raise NeedlessArgument, attached if attached && !clustered

        [[conv ? conv.call(nil) : true], attached]
      end
    end

    class RequiredArgument < Switch
      def parse(attached, argv, clustered = false) = take(attached || argv.shift || raise(MissingArgument), clustered && attached)
    end

    # As in "--name[=VALUE]".
    class OptionalArgument < Switch
      def parse(attached, _argv, clustered = false) = attached ? take(attached, clustered) : [omitted]
    end

    # As in "--name [VALUE]": the next word is the argument, if it could be one.
    class PlacedArgument < Switch
      def parse(attached, argv, clustered = false)
        return take(attached, clustered) if attached
        return [[]] if argv.empty? || argv.first.match?(/\A-./) || (clustered && match(argv.first).last)

        take(argv.first, false).tap { argv.shift }
      end
    end
  end
end
