# frozen_string_literal: true

module Psych
  module Visitors
    { ToRuby: "visitors/to_ruby", NoAliasRuby: "visitors/to_ruby", YAMLTree: "visitors/yaml_tree",
      RestrictedYAMLTree: "visitors/yaml_tree", JSONTree: "json" }.each { |name, file| autoload name, "psych/#{file}" }

    # Calls the method that is named for an object's class: visit_Psych_Nodes_Scalar for a Psych::Nodes::Scalar.
    class Visitor
      def self.dispatch_cache = Hash.new { |names, type| names[type] = :"visit_#{type.name&.gsub("::", "_")}" }.compare_by_identity

      METHOD_NAMES = dispatch_cache
      private_constant :METHOD_NAMES

      def accept(target) = visit(target)

      private

      def visit(target) = __send__(METHOD_NAMES[target.class], target)
    end

    # Calls a block with each node, after its children.
    class DepthFirst < Visitor
      def initialize(block)
        @block = block
      end

      private

      def visit(node)
        node.children&.each { |child| visit(child) }
        @block.call(node)
      end
    end

    # Writes nodes to an IO.
    class Emitter < Visitor
      def initialize(io, options = {})
        @handler = Psych::Emitter.new(io)
        %i[indentation line_width canonical].each { |name| @handler.public_send(:"#{name}=", options[name]) if options[name] }
      end

      def visit_Psych_Nodes_Stream(node)
        @handler.start_stream(node.encoding)
        accept_children(node)
        @handler.end_stream
      end

      def visit_Psych_Nodes_Document(node)
        @handler.start_document(node.version, node.tag_directives, node.implicit)
        accept_children(node)
        @handler.end_document(node.implicit_end)
      end

      def visit_Psych_Nodes_Sequence(node)
        @handler.start_sequence(node.anchor, node.tag, node.implicit, node.style)
        accept_children(node)
        @handler.end_sequence
      end

      def visit_Psych_Nodes_Mapping(node)
        @handler.start_mapping(node.anchor, node.tag, node.implicit, node.style)
        accept_children(node)
        @handler.end_mapping
      end

      def visit_Psych_Nodes_Scalar(node) = @handler.scalar(node.value, node.anchor, node.tag, node.plain, node.quoted, node.style)
      def visit_Psych_Nodes_Alias(node) = @handler.alias(node.anchor)

      private

      def accept_children(node) = node.children.each { |child| accept(child) }
    end
  end
end
