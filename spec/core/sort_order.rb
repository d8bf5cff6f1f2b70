# Sorting, and the order in which ties are left.
def show
  p yield
rescue StandardError, NoMemoryError => e
  puts "#{e.class}: #{e.message}"
end

def digest(list) = list.flatten.each_with_index.sum { |v, i| v.to_i * (i + 1) }

show { [[3, 1, 2].sort, [2.5, -1.0, 0.0, -0.0].sort, %w[pear fig apple figs].sort, [1, 2.5, 2r].sort, %i[b a].sort] }
show { [[3, 1, 2].sort { |a, b| b <=> a }, [[2, "b"], [1, "z"], [2, "a"]].sort, [2**70, 1, -2**70].sort] }
show { [3, "a", 1].sort }
show { [1, nil].max }
show { [1.0, Float::NAN].sort }
show { [1, 2].sort { nil } }
show { [1, 2].freeze.sort! }
show { calls = []; [4, 2, 5, 1, 3].sort { |a, b| calls << [a, b]; a <=> b }; calls }
show { [[3, 9, 1].min, [3, 9, 1].max(2), [3, 9, 1].minmax, [].max, %w[bb a ccc].max { |a, b| a.size <=> b.size }] }
show { floats = [0.0, Float::NAN]; floats.max }
show { [[1, 1.0].max, [1.0, 1].min] }
show { [1].max(-1) }

random = Random.new(3)
[5, 16, 17, 40, 300, 5000].each do |size|
  rows = Array.new(size) { [random.rand(7), it] }
  show do
    [rows.sort_by(&:first), rows.sort_by { it[0] / 2.0 }, rows.sort_by { it[0].to_s }, rows.sort_by { [it[0]] },
     rows.sort { |a, b| a[0] <=> b[0] }, rows.max_by(3, &:first), rows.min_by(4, &:first),
     rows.max(5) { |a, b| a[0] <=> b[0] }, rows.minmax_by(&:first), [rows.max_by(&:first)]].map { digest(it) }
  end
end
