# frozen_string_literal: true

require "ripper/core"

class Ripper
  class << self
    # Returns the tree as nested arrays, or nil if the source is not valid.
    def sexp(...) = tree_from(SexpBuilderPP, ...)
    def sexp_raw(...) = tree_from(SexpBuilder, ...)

    private

    def tree_from(builder_class, source, filename = "-", lineno = 1, raise_errors: false)
      builder = builder_class.new(source, filename, lineno)
      tree = builder.parse
      raise SyntaxError, builder.error if raise_errors && builder.error?

      tree
    end
  end

  # Makes an array of each event.
  class SexpBuilder < Ripper
    attr_reader :error

    private

    SCANNER_EVENTS.each do |name|
      tag = :"@#{name}"
      define_method(:"on_#{name}") { |text| [tag, text, [lineno, column]] }
    end
    (PARSER_EVENTS - %i[parse_error heredoc_dedent]).each { |name| define_method(:"on_#{name}") { |*parts| [name, *parts] } }

    def on_parse_error(message) = @error = message
    alias compile_error on_parse_error

    def on_heredoc_dedent(content, width)
      heredoc_parts(content).each do |tag, text, position|
        position[1] += dedent_string(text, width) if tag == :@tstring_content
      end
      content
    end

    # Each part wraps those before it: [:string_add, before, part].
    def heredoc_parts(content) = Enumerator.produce(content) { it[1] }.take_while { it.size == 3 }.map(&:last)
  end

  # The same, but with flat lists in place of chains of _new and _add.
  class SexpBuilderPP < SexpBuilder
    private

    PARSER_EVENTS.grep(/_add\z/).each do |name|
      define_method(:"on_#{name}") { |list, item| list << item }
      define_method(:"on_#{name.to_s.sub(/add\z/, "new")}") { [] } unless name == :string_add
    end

    def on_mlhs_add_star(list, target) = list << [:rest_param, target]
    def on_mlhs_add_post(list, targets) = list + targets
    def on_mlhs_paren(list) = [:mlhs].concat(list)
    def heredoc_parts(content) = content.grep(Array)
  end
end
