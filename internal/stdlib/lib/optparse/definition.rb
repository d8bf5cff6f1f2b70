# frozen_string_literal: true

class OptionParser
  NO_ARGUMENT, REQUIRED_ARGUMENT, OPTIONAL_ARGUMENT = :NONE, :REQUIRED, :OPTIONAL
  NoArgument, RequiredArgument, OptionalArgument = [:NONE, nil].freeze, [:REQUIRED, true].freeze, [:OPTIONAL, false].freeze
  ArgumentStyle = { NoArgument => Switch::NoArgument, RequiredArgument => Switch::RequiredArgument,
                    OptionalArgument => Switch::OptionalArgument }.flat_map { |names, style| names.product([style]) }.to_h.freeze
  SPLAT_PROC = proc { |*parts| parts.size <= 1 ? parts.first : parts }

  # Reads the arguments of OptionParser#on, which may come in any order.
  class Definition
    # The block finds the pattern and conversion of a type.
    def initialize(parts, block, &types)
      @block, @types, @written = block, types, Switch
      @short, @long, @desc, @letters, @names, @negated = [], [], [], [], [], []
      parts.each { |part| part.is_a?(String) ? read_text(part) : read(part) }
    end

    # Returns the switch, its letters and its long names, then the switch that negates it and the names of that.
    # If no switch was named, the first is a handler of operands, or else the description as plain lines of the summary.
    def to_a
      negation = Switch::NoArgument.new(nil, proc { false }, @short, @long, nil, @desc, @block) if @negated.any?
      [@short.empty? && @long.empty? ? unnamed : switch, @letters, @names, negation, @negated]
    end

    private

    def switch
      style = @style || (@written == Switch ? Switch::NoArgument : @written)
      conv = @conv || (SPLAT_PROC if @pattern && style != Switch::NoArgument)
      conv = @pattern.method(:convert).to_proc if !@conv && @pattern.respond_to?(:convert)
      conv = proc { false } if @negative && !@type && style == Switch::NoArgument
      style.new(@pattern, conv, @short, @long, @arg, @desc, @block, @values)
    end

    def unnamed
      return (@style || Switch).new(@pattern, @conv, nil, nil, @arg, @desc, @block, @values) if @block

      @style || @pattern ? raise(ArgumentError, "no switch given") : @desc
    end

    def once(old, new, what) = old.nil? || old == new ? new : raise(ArgumentError, "argument #{what} given twice: #{new}")

    def read(part)
      type = @types.call(part)
      return accept(part, *type) if type

      case part
      when Proc, Method then @block = once(@block, part, "block")
      when CompletingHash then @pattern = once(@pattern, part, "pattern")
      when Array, Set then choices(part.to_h { |choice| choice.is_a?(Array) ? [choice.first, choice.last] : [choice, choice] })
      when Hash then choices(part)
      when Range then @values = part
      when *ArgumentStyle.keys then @style = once(@style, ArgumentStyle[part], "style")
      when Module then raise ArgumentError, "unsupported argument type: #{part}"
      when Symbol then @desc << part.to_s
      else part.respond_to?(:match) ? @pattern = once(@own_pattern, @own_pattern = part, "pattern") : @desc << part.to_s
      end
    end

    def accept(type, pattern, conversion)
      @type = once(@type, type, "type")
      @pattern ||= pattern
      @conv = conversion
    end

    def choices(table)
      return @values = table.values unless table.keys.any? { |name| Completion.completable?(name) }

      @conv = nil unless @pattern.is_a?(CompletingHash) # a choice means its own value, whatever the type
      @pattern = (@pattern.is_a?(CompletingHash) ? @pattern : CompletingHash.new).merge(table)
    end

    def read_text(text)
      case text
      when /\A--(\[no-\]|no-)?([^\[\]=\s]*)/ then long(Regexp.last_match)
      when /\A-(\[\^?\]?[^\]]*\])/ then short(Regexp.last_match, Regexp.new(Regexp.last_match(1)))
      when /\A-(.)/ then short(Regexp.last_match, Regexp.last_match(1))
      when /\A=/ then argument(text)
      else @desc << text unless text.empty? && @desc.empty?
      end
    end

    def long(found)
      prefix, name = found[1], found[2].downcase.tr("_", "-")
      @long << "--#{prefix}#{found[2]}"
      @names << (prefix == "no-" ? "no-#{name}" : name)
      @negated << "no-#{name}" if prefix == "[no-]"
      @negative = true if prefix == "no-"
      argument(found.post_match)
    end

    def short(found, key)
      @short << found[0]
      @letters << key
      argument(found.post_match)
      @written = Switch::RequiredArgument if key.is_a?(Regexp) && @written == Switch # the letter is the argument
    end

    def argument(text)
      return if text.empty?

      @arg = text
      @written = @written.guess(text)
    end
  end
  private_constant :Definition
end
