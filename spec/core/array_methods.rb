# Searching, filtering, combining and printing Arrays.
def show
  p yield
rescue StandardError, NoMemoryError => e
  puts "#{e.class}: #{e.message}"
end

show { [[1, 2, 2, 3] - [2], [1, 2, 2] & [2, 1], [1, 1] | [1.0, 2], [1, 2].intersect?([2.0]), [1, 2, 3].difference([1], [3])] }
show { big = (1..40).to_a * 2; [(big - (3..40).to_a), big & [7, 5, 99], (big | [0]).size, big.union([41], [42]).last(3)] }
show { s = +"a"; [[s, "a"].uniq[0].equal?(s), s.frozen?, [1, 2, 3, 4].uniq(&:even?), [1].uniq!] }
show { [[1, [2, [3, [4]]]].flatten(1), [1, [2, [nil]]].flatten, [1].flatten!, [nil, 1].compact, [1].compact!] }
show { a = [1]; a << [[a]]; a.flatten }
show { a = []; 100_000.times { a = [a] }; a.flatten }
show { a = [1]; a << a; [a.inspect, a == [1, a], a.hash == [1, a].hash, a <=> a] }
show { a = [1]; a << a; a.join }
show { [[1, [2.5, [:a, nil]], "b"].join("-"), [].join.encoding, [1].join.encoding, ["é", 1].join.encoding, [].inspect.encoding, [1].inspect.encoding] }
show { [[1, 2] <=> [1, 3], [1] <=> [1, 0], [1] <=> ["a"], [1] <=> 1, [1] == [1.0], [1].eql?([1.0])] }
show { [[1, 2].zip([3], 4..), [[1, 2], [3, 4]].transpose, [1, 2].product([3, 4], [5]), [1].product([])] }
show { [[1], [2, 3]].transpose }
show { [1].zip(2) }
show { [[1, 2, 3].combination(2).to_a, [1, 2, 3].permutation(2).to_a, [1, 2, 3].permutation.to_a, [1].combination(0).to_a] }
show { [[1, 2].repeated_combination(3).to_a, [1, 2].repeated_permutation(2).to_a, [].repeated_combination(0).to_a] }
show { a = (1..30).to_a; [a.combination(12).size, a.permutation.size, a.repeated_combination(4).size, a.repeated_permutation(20).size] }
show { [[1, 3, 5].bsearch { it >= 2 }, [1, 3, 5].bsearch_index { 5 <=> it }, [1].bsearch { false }] }
show { [1].bsearch { "x" } }
show { [[1, 2, 1].rindex(1), [1, 2].index(2.0), [1, 2, 3].rfind(&:odd?), [1].find(-> { :no }) { false }, [1, 1.0, 2].count(1)] }
show { [[[1, 2]].assoc(1), [[1, 2]].rassoc(2), [1, nil].all?, [1, "a"].any?(String), [nil, 1].one?, [].none?] }
show { a = [1, 2, 3, 4]; a.reject! { break if it == 3; it == 1 }; a }
show { a = [1, 2, 3]; seen = []; a.each { seen << it; a.pop }; seen }
show { a = [1, 2]; a.map! { a.freeze; it } }
show { [[1, 2].cycle.first(5), [1, 2].cycle(2).size, [].cycle.size, [1].cycle.size] }
show { [[0.1] * 10, [1, 2r, 0.5], [3, 2**64], [1e308, 1e308, -1e308], [1i, 0.5], [2**63 - 1, 1]].map(&:sum) }
show { [["a", "b"].sum(""), [[1], [2]].sum([]), [1, 2].sum(0.0) { it * 2 }, [0.1, 0.2, 0.3].sum(0.0)] }
show { ["a"].sum }
show { [[1, 2], [3]].to_h }
show { [1].to_h }
show { [1, 12].map { |n| (1..20).to_a.sample(n, random: Random.new(42)) } }
show { [2, 3, 4, 10, 11, 60].map { |n| (1..2000).to_a.sample(n, random: Random.new(n)).last(4) } }
show { srand(5); [(1..10).to_a.shuffle, [1, 2, 3].sample, [1].sample, [].sample, [1, 2].sample(5), rand(100)] }
show { [1].shuffle(seed: 1) }
