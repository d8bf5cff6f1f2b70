# frozen_string_literal: true

# The methods of OptionParser that read a command line. Those that end in "!" take the switches out of argv.
class OptionParser
  %i[order permute parse].each do |name|
    define_method(name) do |*argv, **keywords, &block|
      public_send(:"#{name}!", argv.size == 1 && argv.first.is_a?(Array) ? argv.first.dup : argv, **keywords, &block)
    end
  end

  def parse!(argv = default_argv, **) = ENV.key?("POSIXLY_CORRECT") ? order!(argv, **) : permute!(argv, **)

  # Reads switches wherever they are among the operands.
  def permute!(argv = default_argv, **)
    operands = []
    order!(argv, **) { operands << it }
    argv.unshift(*operands)
  end

  # Reads switches up to the first operand; with a block, yields each operand and goes on.
  def order!(argv = default_argv, into: nil, exact: require_exact)
    stopper = catch(:terminate) do
      while (word = argv.shift) && word != "--"
        next read_switch(word, argv, into, exact) if word.start_with?("-") && word != "-"

        block_given? ? yield(word) : terminate(word)
      end
    end
    stopper ? argv.unshift(stopper) : argv
  end

  # Defines and reads switches written as for getopt: "ab:", then long ones such as "name:default".
  def getopts(*specs, symbolize_names: false, **)
    argv = specs.first.is_a?(Array) ? specs.shift : default_argv
    result = {}
    entries = specs.shift.to_s.scan(/.:?/).map { ["-", it] } + specs.map { ["--", it] }
    entries.each do |dashes, spec|
      spec, description = spec.split(";", 2)
      name, colon, default = spec.partition(":")
      result[name] = colon.empty? ? false : (default unless default.empty?)
      define("#{dashes}#{name}#{"=VAL" unless colon.empty?}", *description) { result[name] = it }
    end
    order!(argv, **)
    symbolize_names ? result.transform_keys(&:to_sym) : result
  end

  private

  def read_switch(word, argv, into, exact)
    switch, attached = word.start_with?("--") ? read_long(word, exact) : read_short(word, argv, exact)
    begin
      value = switch.call(*switch.parse(attached, argv))
    rescue ParseError => e
      raise e.set_option(word, attached)
    end
    into[switch.switch_name.to_sym] = value if into
  end

  def read_long(word, exact)
    name, attached = word[2..].split("=", 2)
    [find_long(name.tr("_", "-"), word, exact, ignore_case: true), attached]
  end

  # A letter that is no switch may be the start of a long one.
  def read_short(word, argv, exact)
    letter = word[1]
    rest = word[2..]
    switch = lookup(:short, letter) || find_long(letter, word, exact)
    return [switch, word[1..]] if switch.short.any? { it.size > 2 }
    return [switch, (rest unless rest.empty?)] if rest.start_with?("=") || switch.takes?(rest)

    argv.unshift("-#{rest.sub(/\A-+/, "")}") unless rest.delete("-").empty?
    [switch, nil]
  end

  def find_long(name, word, exact, ignore_case: false)
    switch = lookup(:long, name)
    return switch if switch

    found = @stack.reverse.map { Abbreviation.expand(name, it.long, ignore_case:) }.find(&:any?) unless exact || name.empty?
    return found.first.last if found&.size == 1

    terminate(word) unless raise_unknown
    raise (found ? AmbiguousOption : InvalidOption).new(name, additional: method(:suggest)).set_option(word, true)
  end

  def suggest(name)
    return unless defined?(DidYouMean::SpellChecker)

    names = @stack.reverse.flat_map { it.long.keys }
    DidYouMean.formatter.message_for(DidYouMean::SpellChecker.new(dictionary: names).correct(name))
  end
end
