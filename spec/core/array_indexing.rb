# Reading and writing an Array by index, span, Range and arithmetic sequence.
def show
  p yield
rescue StandardError, NoMemoryError => e
  puts "#{e.class}: #{e.message}"
end

A = [0, 1, 2, 3, 4, 5].freeze
show { [A[0], A[-1], A[6], A[-7], A[1.9], A[6, 1], A[7, 1], A[2, -1], A[-2, 9]] }
show { [A[1..], A[..-3], A[6..], A[7..], A[4..1], A[-9..2], A[1...-1]] }
show { [A[(0..).step(2)], A[(-1..0).step(-2)], A[(5...1).step(-1)], A[(..3) % 3], A[(7..).step(1)]] }
show { A[(-9..).step(2)] }
show { A[(0..20).step(2)] }
show { A["1"] }
show { A[2**64] }
show { A.dup.tap { it[8] = :x } }
show { A.dup.tap { it[-7] = :x } }
show { A.dup.tap { it[1, 3] = [:a] } }
show { A.dup.tap { it[1, 0] = [:a, :b] } }
show { A.dup.tap { it[4..] = nil } }
show { A.dup.tap { it[8, 2] = [:far] } }
show { A.dup.tap { it[2, 1] = it } }
show { A.dup.tap { it[-9..1] = 0 } }
show { A.dup.tap { it[1, -1] = 0 } }
show { A.dup.tap { it[2**62] = 0 } }
show { A[0] = 1 }
show { [A.dup.insert(-2, :a, :b), A.dup.insert(8, :z), A.dup.insert(1, :y), A.dup.insert(99)] }
show { A.dup.insert(-8, 1) }
show { a = A.dup; [a.slice!(1, 2), a.slice!(-1), a.slice!(1..), a.slice!(4..), a] }
show { a = A.dup; [a.delete_at(1), a.delete_at(-2), a.delete_at(9), a.delete(5), a.delete(9) { :none }, a] }
show { [A.first(2), A.last(2), A.first(9), A.take(0), A.drop(4), A.drop(9)] }
show { A.first(-1) }
show { A.take(-1) }
show { [A.fetch(1), A.fetch(9, :d), A.fetch(9) { it * 2 }, A.fetch_values(0, -1)] }
show { A.fetch(-9) }
show { A.values_at(0, 9, -1, 4..7, 6..7, 7..8) }
show { [A.dup.fill(7), A.dup.fill(7, 4), A.dup.fill(7, 5, 3), A.dup.fill(1..2) { it * 9 }, A.dup.fill(7, -2, -1)] }
show { [[[1, [2, {a: 3}]]].dig(0, 1, 1, :a), [nil].dig(0, 1)] }
show { [1].dig(0, 0) }
show { [Array.new(2), Array.new(2, :a), Array.new(3) { it * it }, Array.new([1]), Array[1, 2], Array(nil), Array(1..2), Array(a: 1)] }
show { Array.new(-1) }
show { Array.new(2**61) }
show { [A.rotate, A.rotate(-2), A.dup.rotate!(2), A.dup.rotate!(5), A.reverse, A * 2, A * "-", A + [6]] }
show { a = A.dup; a.concat(a, a).size }

# Long slices share their elements until one side is written.
show do
  whole = (0...100).to_a
  parts = [whole[1..], whole.first(90), whole.dup, whole.drop(10), whole.dup]
  parts[0].unshift(:u)
  parts[1].push(:p)
  parts[2].pop
  parts[2].push(:q)
  parts[3].delete_at(2)
  parts[4].insert(3, :i)
  whole.shift
  whole[50] = :w
  [whole, *parts].map { [it.size, it.first(4), it[49, 3], it.last(2)] }
end

# Every kind of edit, against the same edits on plain copies.
show do
  random = Random.new(7)
  list = (0...80).to_a
  snapshots = []
  400.times do |i|
    snapshots << [list.dup, list.join(",")] if i % 7 == 0
    list[random.rand(list.size + 1), random.rand(4)] = Array.new(random.rand(4), i)
  end
  [list.sum, list.size, snapshots.all? { |copy, text| copy.join(",") == text }]
end
