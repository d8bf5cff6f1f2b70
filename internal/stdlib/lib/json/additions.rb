# frozen_string_literal: true

require "json"

module JSON
  # Lets a class be written with its name, and be made again under create_additions.
  module Additions
    def self.define(type, fields, create)
      type.define_singleton_method(:json_create, &create)
      type.define_method(:as_json) { |*| { JSON.create_id => self.class.name }.merge(fields.call(self)) }
      type.define_method(:to_json) { |*args| as_json.to_json(*args) }
    end
  end
end
