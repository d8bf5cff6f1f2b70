# frozen_string_literal: true

# A part of the digest library, which is loaded whole.
require "digest"
