# frozen_string_literal: true

# A part of the open3 library, which is loaded whole.
require "open3"
