# Sudoku twice: by bit masks, and by eliminating candidates with Enumerable.
PUZZLES = %w[
  800000000003600000070090200050007000000045700000100030001000068008500010090000400
  000000907000420180000705026100904000050000040000507009920108000034059000507000000
  030050040008010500460000012070502080000603000040109030250000098001020600080060020
].map { |text| text.chars.map(&:to_i) }

class MaskSolver
  def initialize(cells)
    @cells = cells.dup
    @rows, @columns, @boxes = Array.new(3) { Array.new(9, 0) }
    cells.each_with_index { |digit, i| toggle(i, digit) unless digit.zero? }
  end

  def toggle(i, digit)
    row, column = i.divmod(9)
    bit = 1 << digit
    @rows[row] ^= bit
    @columns[column] ^= bit
    @boxes[row / 3 * 3 + column / 3] ^= bit
  end

  def options(i)
    row, column = i.divmod(9)
    used = @rows[row] | @columns[column] | @boxes[row / 3 * 3 + column / 3]
    (1..9).select { |digit| used[digit].zero? }
  end

  def solve
    i = (0...81).select { |k| @cells[k] == 0 }.min_by { |k| options(k).size } or return @cells
    options(i).each do |digit|
      toggle(i, @cells[i] = digit)
      return @cells if solve

      toggle(i, digit)
    end
    @cells[i] = 0
    nil
  end
end

module Elimination
  rows = (0...81).each_slice(9).to_a
  UNITS = rows + rows.transpose + (0...81).group_by { |i| [i / 27, i % 9 / 3] }.values
  UNITS_OF = (0...81).map { |i| UNITS.select { |unit| unit.include?(i) } }
  PEERS = UNITS_OF.each_with_index.map { |units, i| units.flatten.uniq - [i] }

  module_function

  def assign(grid, cell, digit) = (grid[cell] - [digit]).all? { |other| eliminate(grid, cell, other) } && grid

  def eliminate(grid, cell, digit)
    return true unless grid[cell].include?(digit)

    left = grid[cell] = grid[cell].reject { |d| d == digit }
    return false if left.empty?
    return false if left.one? && !PEERS[cell].all? { |peer| eliminate(grid, peer, left.first) }

    UNITS_OF[cell].none? do |unit|
      places = unit.select { |i| grid[i].include?(digit) }
      places.empty? || (places.size == 1 && !assign(grid, places[0], digit))
    end
  end

  def search(grid)
    return unless grid
    return grid.map(&:first) if grid.count { |digits| digits.size > 1 }.zero?

    cell = grid.each_index.reject { |i| grid[i].size == 1 }.min_by { |i| grid[i].size }
    grid[cell].each { |digit| (found = search(assign(grid.dup, cell, digit))) and return found }
    nil
  end

  def solve(cells)
    grid = Array.new(81) { (1..9).to_a }
    cells.each_with_index { |digit, i| assign(grid, i, digit) if digit.positive? }
    search(grid)
  end
end

PUZZLES.each { |cells| puts MaskSolver.new(cells).solve.join }
puts Array.new(6) { PUZZLES.map { |cells| Elimination.solve(cells).join } }.uniq
