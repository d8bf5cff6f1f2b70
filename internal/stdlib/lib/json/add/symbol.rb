# frozen_string_literal: true

# Lets JSON carry a Symbol with its class.
require "json/additions"

JSON::Additions.define Symbol,
                       ->(symbol) { { "s" => symbol.to_s } },
                       ->(data) { data["s"].to_sym }

class Symbol
  remove_method :to_json
  def to_json(state = nil, *) = (JSON::State.from_state(state).strict? ? name : as_json).to_json(state)
end
