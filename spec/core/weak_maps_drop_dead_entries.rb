keys, pairs, values = ObjectSpace::WeakKeyMap.new, ObjectSpace::WeakMap.new, ObjectSpace::WeakMap.new
kept = Array.new(10) { "kept #{it}" }
kept.each { keys[it] = pairs[it] = it.size }
Thread.new do
  1000.times do
    value = Object.new
    keys["key #{it}"] = value
    values[value] = pairs[Object.new] = it
  end
end.join
3.times { GC.start }
p pairs.size.between?(10, 100), keys.inspect[/size=(\d+)/, 1].to_i.between?(10, 100), values.size < 100, keys["kept 3"]
keys.clear[kept[0]] = 1
p keys.inspect[/size=\d+/]
