# frozen_string_literal: true

# Lets JSON carry a BigDecimal with its class.
require "json/additions"
require "bigdecimal"

JSON::Additions.define BigDecimal,
                       ->(number) { { "b" => number._dump } },
                       ->(data) { _load(data["b"]) }
