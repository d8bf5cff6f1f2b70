# Hash: defaults, order, iteration and transformation.
def show
  p yield
rescue StandardError, NoMemoryError => e
  puts "#{e.class}: #{e.message}"
end

H = {a: 1, b: 2, c: 3}.freeze
show { {:a => 1, :"b c" => 2, :+ => 3, :d= => 4, :e? => 5, "f" => nil, 1 => {}, :é => 6} }
show { h = {}; h[:me] = h; [h.inspect, h == {me: h}, h.hash == {me: h}.hash] }
show { [Hash[[[1, 2], [3]]], Hash[1, 2], Hash[H], Hash([]), Hash.try_convert(1), Hash.new(5, capacity: 9)[0]] }
show { Hash[1] }
show { Hash[[1]] }
show { Hash.new(1) { 2 } }
show { Hash.new(size: 1) }
show { h = Hash.new { |me, key| me[key] = key * 2 }; [h[2], h.dig(3), h.values_at(4), h.default, h.fetch(5, :no), h.to_proc[6], h] }
show { {}.default_proc = ->(a) { a } }
show { H.fetch("x" * 80) }
show { H.fetch_values(:a, :z) }
show { key = +"k"; h = {key => 1}; key << "!"; [h, h.keys[0].frozen?] }
show { key = [1]; h = {key => 1}; key << 2; [h[key], h.rehash[key]] }
show { h = {}.compare_by_identity; h[+"a"] = 1; h[+"a"] = 2; [h.size, h.select { true }.compare_by_identity?, h.invert.compare_by_identity?] }
show { h = H.dup; h.each { h[:new] = 1 } }
show { h = H.dup; seen = []; h.each { |k, _| seen << k; h.delete(:b) }; seen }
show { h = H.dup; h.each { h.rehash } }
show { h = H.dup; [h.shift, h.delete(:z) { it }, h.clear.shift] }
show { [H.map { it }, H.map { |k, v| [v, k] }, H.each_with_index.map { |(k, v), i| [k, v, i] }, H.sum { |_, v| v }, H.min_by { |_, v| -v }] }
show { [H.find { |_, v| v == 2 }, H.sort_by { |_, v| -v }, H.partition { |_, v| v.odd? }, H.inject(0) { |n, (_, v)| n + v }, H.count { |e| e[1] > 1 }] }
show { H.each(&->(k, v) { k }) }
show { [H.select { |_, v| v > 1 }, H.reject { it == :a }, H.dup.select! { true }, H.slice(:c, :a, :z), H.except(:a), {a: nil}.compact] }
show { [H.transform_values { it * 2 }, H.transform_keys({a: :z}, &:to_s), H.dup.transform_keys!(&:succ), H.to_h { |k, v| [v, k] }] }
show { H.to_h { 1 } }
show { [H.merge({a: 5}, {d: 6}), H.merge({a: 5}) { |*all| all }, H.invert, H.key(2), H.assoc(:a), H.rassoc(3), {a: [1, [2]]}.flatten(2)] }
show { [H <= H, H < H, {a: 1} < H, H >= {a: 2}, H == H.to_a.reverse.to_h, H.hash == H.to_a.reverse.to_h.hash, {a: 1}.eql?({a: 1.0})] }
show { [H.any? { |_, v| v > 2 }, H.any?([:a, 1]), H.each.size, H.each_value.next] }
show { H.delete(:a) }
show { h = (1..200).to_h { [it, it] }; h.delete_if { |k, _| k > 3 }; h[0] = 0; h }

# A key that borrows the hash of another is found in its place.
Stand = Struct.new(:original) do
  def hash = original.hash
  def eql?(other) = original.eql?(other)
end
show { ["a", [1, 2], 1..2].map { |key| (1..20).to_h { [it, it] }.merge(key => :found)[Stand.new(key)] } }
show { [Stand.new(1)].hash == [1].hash }
