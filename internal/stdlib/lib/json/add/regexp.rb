# frozen_string_literal: true

# Lets JSON carry a Regexp with its class.
require "json/additions"

JSON::Additions.define Regexp,
                       ->(regexp) { { "o" => regexp.options, "s" => regexp.source } },
                       ->(data) { new(data["s"], data["o"]) }
