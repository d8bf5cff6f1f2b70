# frozen_string_literal: true

# The methods of OptionParser that read a command line. Those that end in "!" take the switches out of argv.
class OptionParser
  %i[order permute parse].each do |name|
    define_method(name) do |*argv, **keywords, &block|
      public_send(:"#{name}!", argv.size == 1 && argv.first.is_a?(Array) ? argv.first.dup : argv, **keywords, &block)
    end
  end

  def parse!(argv = default_argv, **) = variable("POSIXLY_CORRECT") ? order!(argv, **) : permute!(argv, **)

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

        handler = entries.find { |entry| entry.is_a?(Switch) && entry.match_nonswitch?(word) } if @takes_operands
        handler&.call(word)
        block_given? ? yield(word) : handler || terminate(word)
      end
    end
    argv.unshift(stopper) if stopper
    @stack.reverse_each { it.finisher&.call(*argv) }
    argv
  rescue ParseError => e
    e.set_backtrace(e.backtrace)
    raise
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

  # Suggests names like one that is wrong.
  def additional_message(table, name)
    return unless name && defined?(DidYouMean::SpellChecker)

    names = @stack.reverse.flat_map { |list| list.public_send(table).keys }.grep(String)
    DidYouMean.formatter.message_for(names & DidYouMean::SpellChecker.new(dictionary: names).correct(name))
  end

  private

  def read_switch(word, argv, into, exact)
    switch, attached, clustered = word.start_with?("--") ? read_long(word, exact) : read_short(word, exact)
    begin
      values, rest = switch.parse(attached, argv, clustered)
      argv.unshift("-#{rest.sub(/\A-+/, "")}") if rest && !rest.delete("-").empty?
      value = switch.call(*values)
    rescue ParseError => e
      raise e.set_option(word, attached)
    end
    into[switch.switch_name.to_sym] = value if into && switch.long
  end

  def read_long(word, exact)
    name, attached = word[2..].split("=", 2)
    [find_long(name.tr("_", "-"), word, exact, true), attached, false]
  end

  # A letter that is no switch may belong to a class, as in "-[0-9]", or be the start of a long one.
  def read_short(word, exact)
    letter, rest = word[1], word[2..]
    switch = lookup(:short, letter)
    _, by_class = @stack.reverse.flat_map { |list| list.short.to_a }.find { |key, _| key.is_a?(Regexp) && key.match?(letter) } unless switch
    return [by_class, word[1..], true] if by_class

    [switch || find_long(letter, word, exact, false), (rest unless rest.empty?), !rest.start_with?("=")]
  end

  def find_long(name, word, exact, ignore_case)
    switch = lookup(:long, name)
    return switch if switch

    ambiguous = !exact && !name.empty? && catch(:ambiguous) do
      @stack.reverse_each { |list| list.complete(:long, name, ignore_case) { |_, found| return found } }
      false
    end
    terminate(word) unless raise_unknown
    hint = ->(wrong) { additional_message(:long, wrong) } unless exact
    raise (ambiguous ? AmbiguousOption : InvalidOption).new(name, additional: hint).set_option(word, true)
  end
end
