# frozen_string_literal: true

# Lets JSON carry a DateTime with its class.
require "json/additions"
require "date"

JSON::Additions.define DateTime,
                       ->(at) { %w[y m d H M S of sg].zip([
                         at.year, at.mon, at.day, at.hour, at.min, at.sec, at.offset.to_s, at.start
                       ]).to_h },
                       ->(data) { civil(*data.values_at("y", "m", "d", "H", "M", "S"), data["of"].to_r, data["sg"]) }
