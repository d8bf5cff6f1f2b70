# frozen_string_literal: true

require "json"
require "ostruct"

module JSON
  # An OpenStruct for use as the parser's object_class.
  class GenericObject < OpenStruct
    class << self
      attr_writer :json_creatable
      alias [] new

      def json_creatable? = !!@json_creatable
      def json_create(fields) = new(fields.except(JSON.create_id))
      def load(source, proc = nil, options = {}) = JSON.load(source, proc, options.merge(object_class: self)) || new
      def dump(...) = JSON.dump(...)

      def from_hash(value)
        return new(value.to_hash.transform_values { |item| from_hash(item) }) if value.respond_to?(:to_hash)

        value.respond_to?(:to_ary) ? value.to_ary.map { |item| from_hash(item) } : value
      end
    end

    def to_hash = to_h
    def |(other) = self.class.new(other.to_hash.merge(to_h))
    def as_json(*) = { JSON.create_id => self.class.name }.merge(to_h)
    def to_json(*) = as_json.to_json(*)
  end
end
