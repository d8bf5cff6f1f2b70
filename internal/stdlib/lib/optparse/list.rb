# frozen_string_literal: true

class OptionParser
  # One layer of switches, and of the types that their arguments may have.
  class List
    attr_reader :list, :short, :long, :atype
    # The block that was given with neither a switch nor a pattern. It runs last, on the words that are left.
    attr_reader :finisher

    def initialize
      @list = []
      @short = OptionMap.new
      @long = OptionMap.new
      @atype = {}
    end

    def accept(type, pattern = nil, &conversion)
      raise TypeError, "has no 'match'" unless pattern.nil? || pattern.respond_to?(:match)

      pattern ||= type if type.respond_to?(:match)
      conversion ||= pattern.method(:convert).to_proc if pattern.respond_to?(:convert)
      atype[type] = [pattern, conversion]
    end

    def reject(type) = atype.delete(type)

    # These take what OptionParser#make_switch returns.
    def append(*definition) = list.push(register(*definition))
    def prepend(*definition) = list.unshift(register(*definition))

    # The table is :short, :long or :atype.
    def search(table, key)
      found = public_send(table).fetch(key) { return nil }
      block_given? ? yield(found) : found
    end

    def complete(table, text, ignore_case = false, *pattern, &) = public_send(table).complete(text, ignore_case, *pattern, &)
    def get_candidates(table) = yield(public_send(table).keys)
    def each_option(&) = list.each(&)
    def add_banner(text) = list.grep(Switch).each_with_object(text) { |switch, banner| switch.add_banner(banner) }
    def compsys(*shown, &) = list.grep(Switch).each { |switch| switch.compsys(*shown, &) }

    # Of two switches with one name the later has it, so they claim their names from last to first.
    def summarize(*layout, &)
      parts = list.reverse.map do |entry|
        next entry.to_enum(:summarize, *layout).to_a if entry.respond_to?(:summarize)
        next [""] if entry.nil? || entry.empty?

        entry.respond_to?(:each_line) ? entry.each_line.to_a : entry.to_a
      end
      parts.reverse.flatten.each(&)
    end

    def pretty_print(printer) = printer.group(1, "(", ")") { list.grep(Switch).each { |switch| switch.pretty_print(printer) } }

    private

    def register(entry, letters = nil, names = nil, negation = nil, negated_names = nil)
      @finisher = entry.block if entry.is_a?(Switch) && !(entry.short || entry.long || entry.pattern)
      letters&.each { |letter| short[letter] = entry }
      names&.each { |name| long[name] = entry }
      negated_names&.each { |name| long[name] = negation } if negation
      entry
    end
  end

  # The layer under those of every parser.
  DefaultList = List.new
end
