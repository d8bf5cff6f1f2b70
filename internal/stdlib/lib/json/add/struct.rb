# frozen_string_literal: true

# Lets JSON carry a Struct with its class.
require "json/additions"

JSON::Additions.define Struct,
                       lambda { |struct|
                         struct.class.name ? { "v" => struct.values } : raise(JSON::JSONError, "Only named structs are supported!")
                       },
                       ->(data) { new(*data["v"]) }
