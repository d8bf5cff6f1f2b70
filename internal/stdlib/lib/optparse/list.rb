# frozen_string_literal: true

class OptionParser
  # Finds what an abbreviation stands for. Each word of a name may be cut short, so "d-r" is "dry-run".
  module Abbreviation
    # Returns the pairs of table that fit: just one, unless text is ambiguous.
    def self.expand(text, table, ignore_case: false)
      pattern = Regexp.new("\\A#{Regexp.escape(text).gsub(/\w+/) { "#{it}\\w*" }}", ignore_case)
      found = table.select { |name, _| name.to_s.match?(pattern) }.sort_by { |name, _| name.to_s.size }
      shortest, meaning = found.first
      found.all? { |name, value| value == meaning || name.to_s.start_with?(shortest.to_s) } ? found.first(1) : found
    end
  end
  private_constant :Abbreviation

  # One layer of switches, and of the types that their arguments may have.
  class List
    attr_reader :list, :short, :long, :atype

    def initialize
      @list = []
      @short = {}
      @long = {}
      @atype = {}
    end

    def accept(type, pattern = nil, &conversion)
      raise TypeError, "has no 'match'" unless pattern.nil? || pattern.respond_to?(:match)

      pattern ||= type if type.respond_to?(:match)
      conversion ||= pattern.method(:convert).to_proc if pattern.respond_to?(:convert)
      atype[type] = [pattern, conversion]
    end

    def reject(type) = atype.delete(type)
    def append(entry) = register(entry).tap { list.push(it) }
    def prepend(entry) = register(entry).tap { list.unshift(it) }
    def each_option(&) = list.each(&)

    private

    def register(entry)
      return entry unless entry.is_a?(Switch)

      entry.short.each { |name| Switch.letters(name).each { short[it] = entry } }
      entry.long.each do |name|
        long[Switch.key(name)] = entry
        long["no-#{Switch.key(name)}"] = entry.negation if name.start_with?("--[no-]")
      end
      entry
    end
  end

  # The layer under those of every parser.
  DefaultList = List.new
end
