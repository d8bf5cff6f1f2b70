# frozen_string_literal: true

module Psych
  # What encode_with fills and init_with reads.
  class Coder
    attr_accessor :tag, :style, :implicit, :object
    attr_reader :type, :seq

    def initialize(tag)
      @tag, @type, @map, @seq, @scalar, @object, @implicit, @style = tag, :map, {}, [], nil, nil, false, Nodes::Mapping::BLOCK
    end

    def scalar(*args)
      @tag, self.scalar = args unless args.empty?
      @scalar
    end

    def map(tag = @tag, style = @style)
      @tag, @style = tag, style
      yield self if block_given?
      @map
    end

    def scalar=(value)
      @type, @scalar = :scalar, value
    end

    def seq=(list)
      @type, @seq = :seq, list
    end

    def map=(table)
      @type, @map = :map, table
    end

    def []=(key, value)
      @type, @map[key] = :map, value
    end
    alias add []=

    def [](key) = @map[key]
    def represent_scalar(tag, value) = (@tag, self.scalar = tag, value)
    def represent_seq(tag, list) = (@tag, self.seq = tag, list)
    def represent_map(tag, table) = (@tag, self.map = tag, table)
    def represent_object(tag, object) = (@tag, @type, @object = tag, :object, object)
  end
end
