# frozen_string_literal: true

# Lets JSON carry a String of any bytes.
require "json"

class String
  def self.json_create(data) = data["raw"].pack("C*")
  def to_json_raw_object = { JSON.create_id => self.class.name, "raw" => bytes }
  def to_json_raw(...) = to_json_raw_object.to_json(...)
end
