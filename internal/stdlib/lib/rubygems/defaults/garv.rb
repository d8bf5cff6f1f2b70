# frozen_string_literal: true

# The real RubyGems loads this file, by the engine's name, as it starts.
require_relative "../../adapters/rubygems"
