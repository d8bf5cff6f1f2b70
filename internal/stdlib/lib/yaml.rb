# frozen_string_literal: true

# YAML is another name for Psych.
require "psych"

YAML = Psych
