# frozen_string_literal: true

# YAML is another name for Psych.
require "psych"

YAML = Psych
YAML::LOADER_VERSION = "0.4.0"
