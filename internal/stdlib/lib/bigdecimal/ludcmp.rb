# frozen_string_literal: true

require "bigdecimal"

# Solves linear equations. A matrix of n rows is one Array, row after row.
module LUSolve
  module_function

  # Replaces the matrix with its lower and upper factors, and returns the order of its rows.
  def ludecomp(matrix, size, zero = 0, one = 1)
    digits = BigDecimal.limit
    scales = matrix.each_slice(size).map do |row|
      most = row.map(&:abs).max
      most > zero ? one.div(most, digits) : raise("Singular matrix")
    end
    order = (0...size).to_a
    size.times do |column|
      best = (column...size).max_by { |i| matrix[(order[i] * size) + column].abs * scales[order[i]] }
      order[column], order[best] = order[best], order[column]
      pivot = order[column] * size
      raise "Singular matrix" if matrix[pivot + column] == zero

      order.drop(column + 1).each do |row|
        factor = matrix[(row * size) + column] = matrix[(row * size) + column].div(matrix[pivot + column], digits)
        (column + 1...size).each { |j| matrix[(row * size) + j] -= factor.mult(matrix[pivot + j], digits) }
      end
    end
    order
  end

  # Takes what ludecomp left and returned, and gives the x for which matrix * x is the vector.
  def lusolve(matrix, vector, order, zero = 0.0)
    digits = BigDecimal.limit
    size = order.size
    x = []
    dot = ->(row, columns) { columns.inject(zero) { |sum, j| matrix[(row * size) + j].mult(x[j], digits) + sum } }
    order.each_with_index { |row, i| x << (vector[row] - dot[row, 0...i]) }
    (size - 1).downto(0) { |i| x[i] = (x[i] - dot[order[i], i + 1...size]).div(matrix[(order[i] * size) + i], digits) }
    x
  end
end
