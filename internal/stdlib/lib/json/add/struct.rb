# frozen_string_literal: true

# Lets JSON carry a Struct with its class.
require "json/additions"

JSON::Additions.define Struct,
                       ->(struct) { { "v" => struct.values } },
                       ->(data) { new(*data["v"]) }
