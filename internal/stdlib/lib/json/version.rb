# frozen_string_literal: true

# A part of the json library, which is loaded whole.
require "json"
