# frozen_string_literal: true

# Lets JSON carry an Exception with its class.
require "json/additions"

JSON::Additions.define Exception,
                       ->(error) { { "m" => error.message, "b" => error.backtrace } },
                       ->(data) { new(data["m"]).tap { |error| error.set_backtrace(data["b"]) } }
