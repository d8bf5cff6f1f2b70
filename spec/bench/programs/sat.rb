# A DPLL solver with watched literals, and n queens by backtracking.
class Solver
  attr_reader :decisions

  def initialize(count, clauses)
    @count, @clauses = count, clauses
    @values = Array.new(count + 1)
    @watches = Hash.new { |hash, literal| hash[literal] = [] }
    @activity = Array.new(count + 1, 0.0)
    @trail = []
    @decisions = 0
    clauses.each { |clause| clause.first(2).each { |literal| @watches[literal] << clause } }
  end

  def value(literal)
    v = @values[literal.abs]
    v.nil? ? nil : v == literal.positive?
  end

  def propagate(literal)
    queue = [literal]
    until queue.empty?
      literal = queue.shift
      next if value(literal)
      return false if value(literal) == false

      @values[literal.abs] = literal > 0
      @trail.push(literal)
      @watches[-literal].delete_if do |clause|
        clause[0], clause[1] = clause[1], clause[0] if clause[0] == -literal
        next false if value(clause[0])

        k = (2...clause.size).find { |i| value(clause[i]) != false }
        if k
          clause[1], clause[k] = clause[k], clause[1]
          @watches[clause[1]] << clause
        else
          clause.each { |l| @activity[l.abs] += 1.0 }
          queue << clause[0]
        end
        k
      end
    end
    true
  end

  def solve
    variable = (1..@count).select { |v| @values[v].nil? }.max_by { |v| @activity[v] }
    return true unless variable

    @decisions += 1
    [variable, -variable].any? do |literal|
      mark = @trail.length
      next true if propagate(literal) && solve

      @values[@trail.pop.abs] = nil while @trail.length > mark
      false
    end
  end
end

def queens(n, placed = [], &found)
  return yield(placed) if placed.size == n

  n.times do |column|
    next if placed.each_with_index.any? { |c, row| c == column || (c - column).abs == placed.size - row }

    queens(n, placed + [column], &found)
  end
end

def count_queens(n, row, columns, up, down)
  return 1 if row == n

  (0...n).sum do |c|
    next 0 if columns[c] || up[row + c] || down[row - c]

    columns[c] = up[row + c] = down[row - c] = true
    count_queens(n, row + 1, columns, up, down).tap { columns[c] = up[row + c] = down[row - c] = false }
  end
end

seed = 7
random = ->(n) { (seed = (seed * 1_103_515_245 + 12_345) % 2**31) / 65_536 % n }
6.times do
  clauses = Array.new(340) { Array.new(3) { random.(80) + 1 }.uniq.map { |v| random.(2).zero? ? v : -v } }
  solver = Solver.new(80, clauses.select { _1.size == 3 })
  p [solver.solve, solver.decisions]
end
solutions = 0
queens(8) { solutions += 1 }
p solutions, count_queens(10, 0, [], [], [false] * 20)
