# Set, and the way in which its subclasses are called.
def show
  p yield
rescue StandardError, NoMemoryError => e
  puts "#{e.class}: #{e.message}"
end

S = Set[1, 2, 3].freeze
show { [Set.new, Set.new([1, 1]), Set.new(1..2) { it * 2 }, {a: 1}.to_set, Set["a"].first.frozen?, S.to_s, S.join("-")] }
show { Set.new(1) }
show { s = Set[]; s << s; s.inspect }
show { s = S.dup; [s.add?(1), s.add?(4).size, s.delete?(9), s.delete?(1).size, s.merge([7], 8..9).subtract([2]), s === 7] }
show { S << 4 }
show { s = S.dup; s.each { s << 9 } }
show { [S | [4], S & [3, 1, 9], S & Set[3, 1], S - [1], S ^ [3, 4], S.disjoint?([4]), S.intersect?(3..9)] }
show { [S <= S, S < S, S > Set[1], S <=> Set[1], S <=> Set[9], S == Set[3, 2, 1], S.hash == Set[3, 2, 1].hash, Set[S].include?(Set[3, 2, 1])] }
show { S <= [1] }
show { [S.dup.map! { it / 2 }, S.dup.select!(&:odd?), S.dup.reject! { false }, S.dup.replace([5]), S.map { it }, S.select(&:odd?)] }
show { [Set[1, Set[2, Set[3]]].flatten, S.dup.flatten!, S.classify(&:odd?), S.divide(&:odd?), Set[1, 2, 4, 5, 9].divide { |a, b| (a - b).abs == 1 }] }
show { [Set[1, 2, 4].divide { |a, b| b - a == 1 }, Set[0, 1, 2].divide { |a, b| (a + 1) % 3 == b }] }
show { s = Set.new.compare_by_identity; s << +"a" << +"a"; [s.size, s.dup.compare_by_identity?] }

class Lower < Set
  def add(word) = super(word.downcase)
end
class Core < Set::CoreSet; end

show { [Lower["A"], Lower.new(%w[A a]).merge(%w[B]), Lower["a"] | %w[C], Lower[].add?("D"), Core[1], Lower["a"] == Set["a"]] }
