# Enumerators: external iteration, sizes, chains, products and laziness.
def show
  p yield
rescue StandardError, NoMemoryError => e
  puts "#{e.class}: #{e.message}"
end

def steps
  return to_enum(:steps) { 2 } unless block_given?

  [yield(1, 2), yield]
end

show { [[1].each, [1].each_slice(2), {a: 1}.each.with_index(1), 1.to_enum(:step, by: 2), loop, Enumerator.allocate] }
show { e = steps; [e.size, e.peek, e.next_values, e.next, (e.next rescue $!.result), e.rewind.next] }
show { e = steps; e.next; e.feed(:fed); e.next; loop { e.next } }
show { e = [1].each; e.next; e.next }
show { e = [1].each; e.next; e.dup }
show { tries = 0; e = Enumerator.new { |y| tries += 1; raise "once" if tries == 1; y << tries }; [(e.next rescue $!.message), e.next] }
show { e = Enumerator.new { |y| y << e.next }; e.next }
show { outer = Enumerator.new { |y| inner = (1..3).each; loop { y << inner.next * 2 } }; [outer.next, outer.next, outer.to_a] }
show { [Enumerator.new(3) {}.size, Enumerator.new(-> { 4 }) {}.size, Enumerator.new { |y| [1, 2].each(&y) }.to_a, Enumerator.new { |y, a| y << a }.each(5).to_a] }
show { [%w[a b].map.with_index(1) { |s, i| s * i }, %w[a b].each.with_object(:m).to_a, [4, 5].select.with_index { |_, i| i == 1 }] }
show { [Enumerator.produce(1) { it * 2 }.take(5), Enumerator.produce(1) { it < 3 ? it + 1 : raise(StopIteration) }.to_a, Enumerator.produce(size: 2) {}.size] }
show { c = [1].each + [2, 3]; [c, c.to_a, c.size, c.with_index.to_a, (1..).chain([1]).size, [1].lazy.chain([2]).class] }
show { c = [1].chain([2]); [c.next, c.next] }
show { c = Enumerator.product(1..2, %i[a b]); [c, c.to_a, c.size, Enumerator.product.to_a, Enumerator.product(1.., []).size] }
show { c = Enumerator.product(1..2, %i[a b]); [c.next, c.next] }
show { l = (1..).lazy.map { it * 2 }.select { it % 3 == 0 }.take(3); [l, l.to_a, l.to_a, l.next, l.size, l.eager.class] }
show { seen = []; (1..9).lazy.map { seen << it; it }.take(2).force; (1..9).lazy.map { seen << it }.take(0).force; seen }
show { l = (1..6).lazy; [l.drop(4), l.drop_while { it < 5 }, l.take_while { it < 3 }, l.reject(&:odd?), l.grep(2..3) { -it }, l.grep_v(2..6)].map(&:to_a) }
show { l = (1..3).lazy; [l.flat_map { [it, [it]] }, l.flat_map { (1..it).lazy }, l.zip(4.., [0]), l.uniq(&:odd?), l.with_index(1), l.each_with_index].map(&:to_a) }
show { [(1..).lazy.flat_map { [it, it] }.take(3).to_a, (1..).lazy.each_slice(2).map(&:sum).first(2), (1..).lazy.chunk { it / 2 }.first(2)] }
show { [(1..9).lazy.map {}.drop(2).size, (1..9).lazy.take(20).size, (1..9).lazy.select {}.size, [nil, 1].lazy.compact.to_a, (1..3).lazy.with_index] }
show { seen = []; {a: 1}.lazy.map { it }.each { |k, v| seen << [k, v] }; seen }
show { [%w[ab cd].lazy.grep(/(.)d/) { $1 }.to_a, Enumerator::Lazy.new(1..3) { |y, n| y << n if n.odd? }.to_a, (1..3).lazy.to_enum(:map).to_a] }
show { (1..3).lazy.map }

# An enumerator keeps its variables while many others start and stop.
show do
  counters = Array.new(50) do |start|
    Enumerator.new do |y|
      n = start
      [1, 2, 3].each { |step| y.yield(n += step, -> { n }) }
    end
  end
  Array.new(3) { counters.sum { |e| e.peek[0] + {a: 1}.each.next[1] + e.next[1].call } }
end
