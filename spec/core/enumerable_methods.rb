# Enumerable over an each that yields none, one or several values.
def show
  p yield
rescue StandardError, NoMemoryError => e
  puts "#{e.class}: #{e.message}"
end

class Mixed
  include Enumerable

  def each
    yield 1
    yield 2, 3
    yield
    yield [4, 5]
    :done
  end
end
M = Mixed.new
N = (1..7).each

show { [M.to_a, M.map { it }, M.map { |*all| all }, M.select { |x| x }, M.flat_map { |a, b| [b] }, M.filter_map { |_, b| b }, M.compact] }
show { [M.first, M.first(2), M.take_while { it }, M.drop(2), M.drop_while { it }, M.each_entry.to_a, M.each_with_index.to_a, M.reverse_each.to_a] }
show { [M.count { it }, M.count([2, 3]), M.include?(nil), M.find_index([4, 5]), M.find { |_, b| b }, M.all?, M.any?(Array), M.one?(nil), M.none?] }
show { [M.group_by(&:class), M.partition { it }, M.uniq { it.class }, M.zip(1.., [:a]), M.grep(Array) { |a, b| a + b }, M.grep_v(Array)] }
show { [N.each_slice(3).to_a, N.each_slice(3).size, N.each_cons(6).to_a, N.each_cons(6).size, N.each_cons(2).map { |a, b| b - a }, N.cycle(2).size] }
show { N.each_slice(0) }
show { [N.inject(:+), N.inject(2, :*), N.inject { |a, b| a - b }, N.inject(10) { |a, b| a + b }, [].inject(:+), N.sum, N.sum { it / 2.0 }] }
show { N.inject }
show { [N.min(2), N.max_by(2) { -it }, N.minmax, N.minmax_by { it % 3 }, N.sort_by { -it }, N.each_with_object([]) { |n, all| all << n }] }
show { [%w[a b a].tally, %w[a].tally({"a" => 5}), N.to_h { [it, it.odd?] }.size, N.to_set] }
show { N.to_h }
show { [N.chunk { it / 3 }.to_a, N.chunk { it.even? ? :_alone : nil }.to_a, N.chunk_while { |a, b| b < 4 }.to_a, N.slice_when { |a, _| a == 2 }.to_a] }
show { [N.slice_before(3..4).to_a, N.slice_after(&:even?).to_a, N.chunk { 1 }.size, N.slice_when { 1 }.size] }
show { N.chunk { :_other }.to_a }
show { N.slice_when }
show { N.chunk_while }
show { "x" =~ /x/; [%w[ab cd].grep(/c/), $~, %w[ab cd].grep(/(.)d/) { $1 }, [:ab, 1].grep(/a/)] }
show { [1].each_with_index { return_value = caller(0, 3).map { it[/'.*'/] }; break return_value } }
