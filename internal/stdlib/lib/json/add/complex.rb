# frozen_string_literal: true

# Lets JSON carry a Complex with its class.
require "json/additions"

JSON::Additions.define Complex,
                       ->(number) { { "r" => number.real, "i" => number.imag } },
                       ->(data) { Complex(data["r"], data["i"]) }
