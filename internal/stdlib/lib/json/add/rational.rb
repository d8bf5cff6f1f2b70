# frozen_string_literal: true

# Lets JSON carry a Rational with its class.
require "json/additions"

JSON::Additions.define Rational,
                       ->(number) { { "n" => number.numerator, "d" => number.denominator } },
                       ->(data) { Rational(data["n"], data["d"]) }
