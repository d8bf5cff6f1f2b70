# frozen_string_literal: true

class Logger
  # The levels, from the least to the most severe.
  module Severity
    DEBUG, INFO, WARN, ERROR, FATAL, UNKNOWN = *0..5

    def self.coerce(level)
      return level if level.is_a?(Integer)

      %w[debug info warn error fatal unknown].index(level.to_s.downcase) or raise ArgumentError, "invalid log level: #{level}"
    end
  end
end
