# frozen_string_literal: true

class OptionParser
  # One switch. Its subclass says how it takes an argument.
  class Switch
    attr_reader :pattern, :conv, :short, :long, :arg, :desc, :block

    # The name of a long switch, as it is looked up.
    def self.key(name) = name.sub(/\A--(\[no-\])?/, "").downcase.tr("_", "-")

    # The letters that "-v" or "-[0-9]" stands for.
    def self.letters(name) = name.size > 2 ? ("!".."~").grep(Regexp.new(name[1..])) : [name[1]]

    def initialize(pattern: nil, conv: nil, short: [], long: [], arg: nil, desc: [], block: nil, values: nil)
      @pattern = pattern
      @conv = conv
      @short = short
      @long = long
      @arg = arg
      @desc = desc
      @block = block
      @values = values
    end

    def switch_name = (long.first || short.first).sub(/\A-+(\[no-\])?/, "")
    def negation = Negation.new(short:, long:, block:)

    # Reports whether the letters after a short switch are its argument, rather than further switches.
    def takes?(_letters) = true

    # Runs the block, and returns its result or else the value.
    def call(*values)
      return values.first unless block

      fixed = block.is_a?(Method) || block.lambda?
      values = Array.new(block.arity) { values[it] } if fixed && block.arity >= 0
      values = [nil] if fixed && values.empty? && block.arity < -1
      block.call(*values)
    end

    # Returns the lines of the help text. The block finds the switch that now has a name.
    def summary(width, max)
      shorts = short.select { yield(:short, Switch.letters(it).first).equal?(self) }
      longs = long.select { yield(:long, Switch.key(it)).equal?(self) }
      return [] if shorts.empty? && longs.empty?

      texts = desc.dup
      labels = labels(shorts, longs, max)
      rows = labels.map { [it, (texts.shift if labels.all? { |label| label.size <= width } || it.size < width)] }
      (rows + texts.map { ["", it] }).map { |label, text| text.to_s.empty? ? label : "#{label.ljust(width)} #{text}" }
    end

    private

    def labels(shorts, longs, max)
      lines = [shorts.join(", ")]
      longs.each do |name|
        lines << "" if shorts.any? && lines.last.size + name.size + (lines.one? ? arg.to_s.size : 0) >= max
        lines[-1] += "#{lines.last.empty? ? "    " : ", "}#{name}"
      end
      lines[0] += lines.one? ? arg : "#{arg.sub(/\A(\[?)=/, '\1')}," if arg
      lines
    end

    # Returns what the block is to be given for the argument text.
    def convert(text)
      parts = pattern ? match(text) : [text]
      value = conv ? conv.call(*parts) : parts.first
      raise InvalidArgument, text if @values && !@values.include?(value)

      [conv || parts.one? || pattern.is_a?(Hash) ? value : parts]
    end

    def match(text)
      return choose(text) if pattern.is_a?(Hash)

      found = pattern.match(text)
      parts = found.is_a?(MatchData) ? found.to_a : [*found]
      raise InvalidArgument, text if !found || (found.is_a?(MatchData) && parts.first != text)

      parts
    end

    def choose(text)
      found = Abbreviation.expand(text, pattern)
      found.size == 1 ? [found.first.last] : raise(found.empty? ? InvalidArgument : AmbiguousArgument, text)
    end

    # In each parse, attached is the rest of the switch's own word, and argv the words after it.

    class NoArgument < Switch
      def takes?(_letters) = false

      def parse(attached, _argv)
        raise NeedlessArgument, attached if attached

        [conv && pattern.is_a?(Hash) ? conv.call(nil) : long.none? { it.start_with?("--no-") }]
      end
    end

    class Negation < NoArgument
      def parse(...) = super && [false]
    end

    class RequiredArgument < Switch
      def parse(attached, argv) = convert(attached || argv.shift || raise(MissingArgument))
    end

    # As in "--name[=VALUE]".
    class OptionalArgument < Switch
      def takes?(letters) = !pattern.is_a?(Regexp) || pattern.match?(letters)
      def parse(attached, _argv) = attached ? convert(attached) : []
    end

    # As in "--name [VALUE]": the next word is the argument, if it could be one.
    class PlacedArgument < Switch
      def parse(attached, argv)
        return convert(attached) if attached
        return [] if argv.empty? || argv.first.match?(/\A-./)

        convert(argv.first).tap { argv.shift }
      end
    end
  end
end
