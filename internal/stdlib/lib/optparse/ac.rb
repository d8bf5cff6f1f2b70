# frozen_string_literal: true

require "optparse"

class OptionParser
  # Switches in the manner of a configure script.
  class AC < OptionParser
    def ac_arg_enable(name, description, &block) = pair(name, description, block, ["enable", true], ["disable", false])
    def ac_arg_disable(name, description, &block) = pair(name, description, block, ["disable", false], ["enable", true])
    def ac_arg_with(name, description, &block) = pair(name, description, block, ["with", nil], ["without", nil])

    private

    # Only the first of the two is listed in the help. Each has the value that its block gets when no argument is given.
    def pair(name, description, block, *kinds)
      raise ArgumentError, name unless name.match?(/\A\w[-\w]*\z/)
      raise ArgumentError, "no block given" unless block

      listed, hidden = kinds.map do |prefix, usual|
        style = %w[enable with].include?(prefix) ? Switch::PlacedArgument : Switch::NoArgument
        action = proc { |text| block.call(style == Switch::NoArgument || text.nil? ? usual : text) }
        style.new(nil, nil, [], ["--#{prefix}-#{name}"], nil, [description], action)
      end
      top.append(listed, [], [listed.switch_name], hidden, [hidden.switch_name])
      listed
    end
  end
end
