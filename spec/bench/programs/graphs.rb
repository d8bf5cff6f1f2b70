# Searches that keep their state in hashes and sets, with a binary heap of Comparable entries.
class Entry
  include Comparable
  attr_reader :cost, :node

  def initialize(cost, node)
    @cost, @node = cost, node
  end

  def <=>(other) = cost <=> other.cost
end

class Heap
  def initialize = @items = []
  def empty? = @items.empty?

  def <<(item)
    i = @items.size
    @items << item
    while i > 0 && @items[parent = (i - 1) / 2] > @items[i]
      @items[parent], @items[i] = @items[i], @items[parent]
      i = parent
    end
    self
  end

  def pop
    top, last = @items.first, @items.pop
    return top if empty?

    @items[i = 0] = last
    loop do
      child = 2 * i + 1
      child += 1 if child + 1 < @items.size && @items[child + 1] < @items[child]
      break if child >= @items.size || @items[i] <= @items[child]

      @items[child], @items[i] = @items[i], @items[child]
      i = child
    end
    top
  end
end

class Graph
  include Enumerable

  def initialize = @edges = Hash.new { |hash, node| hash[node] = {} }
  def connect(from, to, weight: 1) = @edges[from][to] = @edges[to][from] = weight
  def each(&) = @edges.each_key(&)

  def distances(start)
    best = Hash.new(Float::INFINITY).update(start => 0)
    heap = Heap.new << Entry.new(0, start)
    until heap.empty?
      entry = heap.pop
      next if entry.cost > best[entry.node]

      @edges[entry.node].each do |neighbour, weight|
        cost = entry.cost + weight
        heap << Entry.new(best[neighbour] = cost, neighbour) if cost < best[neighbour]
      end
    end
    best
  end

  def ranks(rounds)
    rounds.times.inject(to_h { |node| [node, 1.0] }) do |rank, _|
      @edges.transform_values { |others| 0.15 + 0.85 * others.keys.sum { |other| rank[other] / @edges[other].size } }
    end
  end
end

def flood(size)
  seen, queue, farthest = Set[[0, 0]], [[0, 0, 0]], 0
  while (x, y, steps = queue.shift)
    farthest = steps
    [[1, 0], [0, 1], [-1, 0], [0, -1]].each do |dx, dy|
      cell = [x + dx, y + dy]
      next unless cell.all? { |c| c.between?(0, size) } && (cell[0] * 7 + cell[1] * cell[1]) % 11 != 3

      queue << [*cell, steps + 1] if seen.add?(cell)
    end
  end
  [seen.size, farthest]
end

def collatz(n, memo) = memo[n] ||= 1 + collatz(n.even? ? n / 2 : 3 * n + 1, memo)

graph = Graph.new
10_000.times { |i| [i * 7 + 1, i * 13 + 5, i + 1].each { |j| graph.connect(i, j % 10_000, weight: (i ^ j) % 17 + 1) } }
p (0..7).map { |start| graph.distances(start).values.max }
p graph.ranks(12).values.max.round(6), flood(220)
memo = { 1 => 1 }
p (1..100_000).max_by { |n| collatz(n, memo) }
