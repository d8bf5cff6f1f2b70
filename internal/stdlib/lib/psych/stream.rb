# frozen_string_literal: true

require "psych"

module Psych
  # Makes a visitor write each object to an IO as it is pushed.
  module Streaming
    module ClassMethods
      def new(io) = super(self::Emitter.new(io), ScalarScanner.new(ClassLoader.new), {})
    end

    # With a block, finishes the stream after it.
    def start(encoding = Nodes::Stream::UTF8)
      result = super
      yield self if block_given?
      result
    ensure
      finish if block_given?
    end

    private

    # What is written cannot be given an anchor later, so a repeated object is written again.
    def register(_object, node) = node
  end

  class Stream < Visitors::YAMLTree
    class Emitter < Psych::Emitter
      def end_document(implicit_end = !streaming?) = super
      def streaming? = true
    end

    include Streaming
    extend Streaming::ClassMethods
  end
end
