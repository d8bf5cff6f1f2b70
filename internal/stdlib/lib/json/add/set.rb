# frozen_string_literal: true

# Lets JSON carry a Set with its class.
require "json/additions"

JSON::Additions.define Set,
                       ->(set) { { "a" => set.to_a } },
                       ->(data) { new(data["a"]) }
