# frozen_string_literal: true

# Lets JSON carry a Time with its class.
require "json/additions"

JSON::Additions.define Time,
                       ->(time) { { "s" => time.tv_sec, "n" => time.tv_nsec } },
                       ->(data) { at(data["s"], data["n"], :nsec) }
