# frozen_string_literal: true

class OptionParser
  # Lets a table find what an abbreviation stands for. Each word of a name may be cut short, so "d-r" is "dry-run".
  module Completion
    class << self
      def regexp(text, ignore_case) = Regexp.new("\\A#{Regexp.escape(text).gsub(/\w+/) { |word| "#{word}\\w*" }}", ignore_case)
      def completable?(name) = String.try_convert(name) || (name.name if name.is_a?(Symbol))

      # The block is to yield each name of a table with its values. Returns [name, values, name as text] for those that fit.
      def candidate(text, ignore_case = false, pattern = nil, &entries)
        pattern ||= regexp(text, ignore_case)
        found = []
        entries.call do |name, *values|
          spelling = name.is_a?(Regexp) ? ("" if name.match?(text)) : completable?(name)
          found << [name, values.empty? ? [name] : values, spelling] if spelling && (name.is_a?(Regexp) || pattern.match?(spelling))
        end
        found
      end
    end

    def candidate(text, ignore_case = false, pattern = nil) = Completion.candidate(text, ignore_case, pattern, &method(:each))
    def convert(_text = nil, value = nil, *) = value

    # Returns the text and its values, or nil. Throws :ambiguous if it could mean several things.
    def complete(text, ignore_case = false, pattern = nil)
      (_, values, shortest), *others = candidate(text, ignore_case, pattern).sort_by.with_index { |(*, spelling), i| [spelling.size, i] }
      return unless values

      throw :ambiguous, text unless others.all? { |_, other, spelling| other == values || spelling.start_with?(shortest) }
      block_given? ? yield(text, *values) : [text, *values]
    end
  end

  # Switches by name.
  class OptionMap < Hash
    include Completion
  end

  # The words that an argument may be, with what each means.
  class CompletingHash < Hash
    include Completion

    def match(text)
      return [text, self[text]] if key?(text)

      catch(:ambiguous) { return complete(text) }
      raise AmbiguousArgument, text
    end
  end

  COMPSYS_HEADER = "\ntypeset -A opt_args\nlocal context state line\n\n_arguments -s -S \\\n"

  # The words that a shell may offer in place of one that has been begun.
  def candidate(word)
    return [] unless word.start_with?("-")

    name, value = word.start_with?("--") ? word.split("=", 2) : word
    pattern = Completion.regexp(name, name.start_with?("--"))
    entries.grep(Switch).flat_map do |switch|
      names = (switch.long + switch.short).grep(pattern)
      next names unless switch.arg&.start_with?("=")
      next names.map { |found| found.start_with?("--") ? "#{found}=" : found } unless value && names.any?

      switch.pattern.is_a?(CompletingHash) ? switch.pattern.candidate(value).map(&:last) : []
    end
  end

  # Appends a completion function for zsh.
  def compsys(out, name = File.basename($PROGRAM_NAME))
    out << "#compdef #{name}\n" << COMPSYS_HEADER
    shown = [{}, {}]
    @stack.reverse_each do |list|
      list.compsys(*shown) do |switch, description|
        out << "  \"#{switch}[#{description.gsub(/[\\"\[\]$`]/) { |char| "\\#{char}" }}]\" \\\n"
      end
    end
    out << "  '*:file:_files' && return 0\n"
  end
end
