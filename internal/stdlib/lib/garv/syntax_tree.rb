# frozen_string_literal: true

class RubyVM
  # CRuby's nodes are those of its older parser. These are garv's, and tell only where they are.
  module AbstractSyntaxTree
    # Nodes with the same span have the same id.
    class Node
      attr_reader :first_lineno, :first_column, :last_lineno, :last_column, :node_id, :script_lines

      def initialize(row, script_lines)
        @first_lineno, @first_column, @last_lineno, @last_column, @node_id, @rows = row
        @script_lines = script_lines
      end

      def children = @rows.map { Node.new(it, script_lines) }
      def type = raise(NotImplementedError, "garv's nodes have none of CRuby's types; Ripper.sexp gives a tree")
      def inspect = "#<#{self.class}@#{first_lineno}:#{first_column}-#{last_lineno}:#{last_column}>"

      def source
        return unless script_lines

        lines = script_lines[(first_lineno - 1)...last_lineno]
        lines.join.byteslice(first_column...(lines[..-2].sum(&:bytesize) + last_column))
      end
    end

    class << self
      def parse(source, keep_script_lines: RubyVM.keep_script_lines) = Node.new(outline(source), (source.to_str.lines if keep_script_lines))
      def parse_file(path, **) = parse(File.read(path, encoding: Encoding::UTF_8), **)
      def of(*, **) = raise(NotImplementedError, "garv keeps no tree for compiled code")
    end
  end
end
