# frozen_string_literal: true

# A part of the erb library, which is loaded whole.
require "erb"
