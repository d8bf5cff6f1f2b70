# frozen_string_literal: true

# Another name for the json library.
require "json"
