# Loops over numbers: matrix products, dynamic programming, a sieve and the game of life.
def product(a, b)
  columns = b.transpose
  Array.new(a.size) do |i|
    row = a[i]
    columns.collect do |column|
      sum = 0.0
      row.each_with_index { |x, k| sum += x * column[k] }
      sum
    end
  end
end

def edit_distance(a, b)
  previous = (0..b.length).to_a
  a.each_char.with_index(1) do |char, i|
    current = [i]
    1.upto(b.size) { |j| current[j] = [previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (char == b[j - 1] ? 0 : 1)].min }
    previous = current
  end
  previous.last
end

def knapsack(items, limit)
  best = [0] * (limit + 1)
  items.each { |weight, worth| limit.downto(weight) { |room| best[room] = [best[room], best[room - weight] + worth].max } }
  best[-1]
end

def primes(limit)
  sieve = Array.new(limit + 1, true).fill(false, 0, 2)
  (2..Math.sqrt(limit)).each { |i| (i * i..limit).step(i) { |j| sieve[j] = false } if sieve[i] }
  sieve.count(true)
end

AROUND = [-1, 0, 1].product([-1, 0, 1]) - [[0, 0]]

def generation(board)
  board.map.with_index do |row, y|
    row.each_with_index.map do |alive, x|
      neighbours = AROUND.count { |dy, dx| board[(y + dy) % board.size][(x + dx) % row.size] }
      neighbours == 3 || (alive && neighbours == 2)
    end
  end
end

def swaps(n)
  (1..n).to_a.permutation.map do |order|
    count = 0
    until (first = order[0]) == 1
      order[0...first] = order[0...first].reverse
      count += 1
    end
    count
  end.max
end

matrix = Array.new(180) { |i| Array.new(180) { |j| (i - j) * (i + j) / 180.0 } }
p product(matrix, matrix)[90][45].round(3)
p edit_distance("kitten sat on the mat " * 50, "sitting at the gate " * 50)
p knapsack(Array.new(300) { |i| [i * 37 % 91 + 5, i * 53 % 97] }, 8000)
p primes(2_000_000)
board = Array.new(64) { |y| Array.new(64) { |x| (x * x + y * 3) % 7 < 3 } }
60.times { board = generation(board) }
p board.sum { |row| row.count(&:itself) }, swaps(8)
