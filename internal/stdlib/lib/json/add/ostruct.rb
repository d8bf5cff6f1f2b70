# frozen_string_literal: true

# Lets JSON carry an OpenStruct with its class.
require "json/additions"
require "ostruct"

JSON::Additions.define OpenStruct,
                       ->(struct) { { "t" => struct.to_h } },
                       ->(data) { new(data["t"]) }
