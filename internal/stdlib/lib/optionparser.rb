# frozen_string_literal: true

# Another name for optparse.
require_relative "optparse"
