# frozen_string_literal: true

require "bigdecimal"

# Estimates derivatives. A system has values(x), and the constants zero, one, two, ten and eps.
module Jacobian
  module_function

  def isEqual(first, second, zero = 0.0, tolerance = 1.0e-8)
    size = first.abs + second.abs
    size == zero || ((first - second) / size).abs < tolerance
  end

  # The derivatives of all the functions by x[index], whose values at x are given. The step grows until one of them changes.
  def dfdxi(system, values, x, index)
    original = x[index]
    step = [values[index].abs / (system.ten**3), original.abs / (system.ten**3), system.eps * system.ten].find do |size|
      !isEqual(size, system.zero, system.zero, system.eps)
    end || system.eps
    100.times do
      x[index] = original + (step *= system.two)
      pairs = system.values(x).zip(values)
      slopes = pairs.map { |moved, value| isEqual(moved, value, system.zero, system.eps) ? system.zero : (moved - value) / step }
      return slopes if slopes.any? { |slope| slope != system.zero }
    end
    raise "Singular Jacobian matrix. No change at x[#{index}]"
  ensure
    x[index] = original
  end

  def jacobian(system, values, x) = x.each_index.map { |index| dfdxi(system, values, x, index) }.transpose.flatten
end
