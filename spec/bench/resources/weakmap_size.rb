map = ObjectSpace::WeakMap.new
keys = Array.new(200_000) { Object.new }
p(keys.sum { (map[it] = 1) && map.size })
