# frozen_string_literal: true

require "psych"

module Psych
  # YAML's flow style, with double quotes and no tags, which for plain data is JSON.
  module JSON
    # For a visitor.
    module RubyEvents
      def visit_String(text) = @emitter.scalar(text.to_s, nil, nil, false, true, Nodes::Scalar::DOUBLE_QUOTED)
      alias visit_Symbol visit_String
      def visit_Time(time) = visit_String(format_time(time))
      def visit_DateTime(time) = visit_Time(time.to_time)
    end

    # For a handler.
    module YAMLEvents
      def start_document(version, tag_directives, _implicit) = super(version, tag_directives, !streaming?)
      def end_document(implicit_end = !streaming?) = super
      def start_mapping(anchor, _tag, _implicit, _style) = super(anchor, nil, true, Nodes::Mapping::FLOW)
      def start_sequence(anchor, _tag, _implicit, _style) = super(anchor, nil, true, Nodes::Sequence::FLOW)

      def scalar(value, anchor, tag, plain, quoted, style)
        tag == "tag:yaml.org,2002:null" ? super("null", nil, nil, true, false, Nodes::Scalar::PLAIN) : super
      end
    end

    class TreeBuilder < Psych::TreeBuilder
      include YAMLEvents
    end
  end

  module Visitors
    class JSONTree < YAMLTree
      include JSON::RubyEvents

      def self.create(options = {}) = super(options, JSON::TreeBuilder.new)

      # JSON has no aliases.
      def accept(object) = object.respond_to?(:encode_with) ? coded(object) : visit(object)
    end
  end

  module JSON
    class Stream < Visitors::JSONTree
      class Emitter < Psych::Stream::Emitter
        include YAMLEvents
      end

      include Streaming
      extend Streaming::ClassMethods
    end
  end
end
