# frozen_string_literal: true

require "bigdecimal/jacobian"
require "bigdecimal/ludcmp"

# Solves a system of equations, as Jacobian describes one, by Newton's method.
module Newton
  include LUSolve
  include Jacobian

  module_function

  def norm(values, zero = 0.0) = values.inject(zero) { |sum, value| sum + (value * value) }

  # Moves x to where all the values are zero, and returns the number of steps.
  def nlsolve(system, x)
    values = system.values(x)
    (0..).each do |steps|
      error = norm(values, system.zero)
      return steps if error < system.eps

      slopes = Jacobian.jacobian(system, values, x)
      move = LUSolve.lusolve(slopes, values, LUSolve.ludecomp(slopes, x.size, system.zero, system.one), system.zero)
      start = x.dup
      share = system.one
      loop do
        x.replace(start.zip(move).map { |from, by| from - (by * share) })
        values = system.values(x)
        break if norm(values, system.zero) < error
        raise "Failed to reduce function values." if (share /= system.two) < system.eps
      end
    end
  end
end
