# Range: membership, iteration, stepping and searching.
def show
  p yield
rescue StandardError, NoMemoryError => e
  puts "#{e.class}: #{e.message}"
end

show { [(1..3).to_a, (1...1).to_a, ("a".."e").to_a, (:a...:c).to_a, ("08".."11").to_a, (2**63 - 2..2**63).to_a, ("y"..).first(3)] }
show { [(1..).inspect, (..1).inspect, (nil..nil).inspect, ("a"..."b").inspect, ("a"..."b").to_s, (1..2).frozen?, (1..2).dup.frozen?] }
show { (1.0..2).each {} }
show { (1..).to_a }
show { Range.new(1, "a") }
show { [(1..10).size, (1...10).size, (1..3.5).size, (1...3.0).size, (1..).size, ("a".."z").size, (5..1).size, (1..).count, (1..9).count(&:odd?)] }
show { (0.5..2).size }
show { [(1..5) === 2.5, ("a".."z") === "bb", ("a".."z").include?("bb"), ("a".."zz").include?("bb"), (1..).include?(9), (1..5).cover?("a")] }
show { ("a"..).include?("b") }
show { [(1..5).cover?(2..4), (1..5).cover?(2...6), (1...5).cover?(1..5), (1..).cover?(3..), (..5).cover?(..4), (1..5).cover?(3..2), (1..5).cover?(2.0...5.5)] }
show { [(1..5).overlap?(5..6), (1...5).overlap?(5..6), (..1).overlap?(..3), (1..2).overlap?("a".."b"), (3..1).overlap?(0..9)] }
show { [(1..5).first(2), (1..5).last(2), (1...5).last, (1...5).last(9), ("a".."e").last(2), (1..5).min(2), (1..5).max(2), (1...5).minmax, (..5).max(2)] }
show { [(5..1).max, (1.0..2.5).max, ("a"..."d").max, (1..3).max { |a, b| b <=> a }, (1..100).sum, (1...1).sum, (1..3).sum(0.5), (1..2**64).sum] }
show { (1.0...2.5).max }
show { (..1).min }
show { [(1..3).reverse_each.to_a, (..3).reverse_each.first(2), ("a".."c").reverse_each.to_a, (1..3).reverse_each.size] }
show { [(1..10).step(3).to_a, (1...10).step(3).to_a, (10..1).step(-4).to_a, (1.0..2.0).step(0.25).to_a, (1r..2r).step(1/2r).to_a] }
show { [("a".."e").step(2).to_a, ("a".."aaa").step("a").to_a, ([1]..[1, 1, 1]).step([1]).first(3), (:a..:e).step(3).to_a] }
show { (1..2).step(0) }
show { ([1]..[2]).step {} }
show { (..1).step(1) {} }
show { [(0..100).bsearch { it * it >= 50 }, (0..).bsearch { it >= 1000 }, (..0).bsearch { it >= -77 }, (0.0..9.0).bsearch { it * it >= 2 }, (1..5).bsearch { 3 <=> it }] }
show { ("a".."b").bsearch {} }
show { [(1..2) == (1.0..2.0), (1..2).eql?(1.0..2.0), {(1..2) => :found}[1..2]] }
show { [1.step(10, 4).to_a, 1.step(by: -1, to: -1).to_a, 0.1.step(0.3, 0.1).to_a, 1.step(2, 0.5).to_a, 1.step(by: 5).first(3), (2**63 - 3).step(2**63 - 1, 2).to_a] }
show { [1.step(10, 3), 1.step(by: 2, to: 9), (1..).step(2), (1..9) % 4, 1.5.step] }
show { s = (1...10).step(3); [s.begin, s.end, s.step, s.exclude_end?, s.size, s.first, s.last, s.last(2), s == (1...10) % 3, s.next, s.with_index.to_a] }
show { [1.0.step(2.0, 0.3).last, 1.0.step(2.0, 0.3).last(2), 1.step(0).last, 1.step(0).first, 1.step.size, 1.0.step(Float::INFINITY).size] }
show { 1.step(5, 0) }
show { 1.step(5, "a") {} }
show { 1.step(5, to: 3) }
