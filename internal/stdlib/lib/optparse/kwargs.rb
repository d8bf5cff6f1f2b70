# frozen_string_literal: true

require "optparse"

class OptionParser
  # Defines a switch for each keyword parameter of a method, which stores its argument in options.
  # details gives further parts of the definition, by keyword.
  def define_by_keywords(options, method, **details)
    method.parameters.each do |kind, name|
      next unless %i[key keyreq].include?(kind)

      argument = kind == :key ? "[#{name.upcase}]" : name.upcase
      define("--#{name}=#{argument}", *details[name]) { |value| options[name] = value }
    end
    options
  end
end
