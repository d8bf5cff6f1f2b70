# frozen_string_literal: true

require "psych"

module Kernel
  # Prints objects as YAML, for a REPL.
  private def y(*objects) = puts(Psych.dump_stream(*objects))
end
