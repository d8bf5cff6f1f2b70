# frozen_string_literal: true

# Lets the argument of a switch be declared Shellwords.

require "optparse"
require "shellwords"

OptionParser.accept(Shellwords) { Shellwords.split(it) }
