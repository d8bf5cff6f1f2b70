# frozen_string_literal: true

# Lets JSON carry a Range with its class.
require "json/additions"

JSON::Additions.define Range,
                       ->(range) { { "a" => [range.begin, range.end, range.exclude_end?] } },
                       ->(data) { new(*data["a"]) }
