# frozen_string_literal: true

# Lets JSON carry a Date with its class.
require "json/additions"
require "date"

JSON::Additions.define Date,
                       ->(date) { { "y" => date.year, "m" => date.month, "d" => date.day, "sg" => date.start } },
                       ->(data) { civil(*data.values_at("y", "m", "d", "sg")) }
