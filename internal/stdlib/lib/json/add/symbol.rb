# frozen_string_literal: true

# Lets JSON carry a Symbol with its class.
require "json/additions"

JSON::Additions.define Symbol,
                       ->(symbol) { { "s" => symbol.to_s } },
                       ->(data) { data["s"].to_sym }
