# Weak maps, finalisers, each_object and GC.
map, key, value = ObjectSpace::WeakMap.new, +"key", +"value"
map[key] = value
map[1] = :one
p map[key], map[key.dup], map.key?(1), map.size, map.values.map(&:to_s).sort, map.delete(1), map.delete(2) { :absent }

by_value = ObjectSpace::WeakKeyMap.new
by_value[key] = 1
p by_value["key"], by_value.getkey("key").equal?(key), by_value.inspect[/size=\d+/]
begin
  by_value[1] = 1
rescue ArgumentError => e
  puts e.message
end

def litter(map, finalizer) = 200.times { Object.new.then { |o| map[o] = true; ObjectSpace.define_finalizer(o, finalizer) } }
finalized, lost = [], ObjectSpace::WeakMap.new
litter(lost, finalized.method(:push))
3.times { GC.start }
p lost.size < 100, finalized.size > 100, finalized.all?(Integer)

class Animal; end
class Cat < Animal; end
cats = {first: Cat.new, more: [Cat.new].each}
hidden = Cat.new.then { |cat| -> { cat } }
p ObjectSpace.each_object(Animal.singleton_class).map(&:name).sort
p ObjectSpace.each_object(Animal).count, ObjectSpace.each_object(Cat).include?(hidden.call), cats.size

before = GC.count
GC.start
p GC.count > before, GC.stat(:count) == GC.stat[:count], GC.disable, GC.enable

KEPT = [+"kept", +"spared"]
KEPT.each { |text| ObjectSpace.define_finalizer(text, proc { puts "finalised at exit" }) }
ObjectSpace.undefine_finalizer(KEPT.last)
at_exit { puts "at_exit comes first" }
