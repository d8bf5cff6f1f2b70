# Struct and Data: definition, construction, access and comparison.
def show
  p yield
rescue StandardError, NoMemoryError => e
  puts "#{e.class}: #{e.message}"
end

Point = Struct.new(:x, :y) { def sum = x + y }
Options = Struct.new(:name, :size, keyword_init: true)
Wide = Struct.new(*("a".."z").map(&:to_sym))
Coord = Data.define(:lat, :lng)
Money = Data.define(:amount, :unit) { def initialize(amount:, unit: "EUR") = super }

show { [Point.new(1, 2), Point[1], Point.new(y: 2), Point.new({y: 2}), Point.new(1, 2).sum, Point.members, Point.keyword_init?] }
show { [Options, Options.new(name: "a"), Options.new({size: 1}), Options.keyword_init?, Struct.new(:a?, :B).new(1, 2)] }
show { Point.new(1, 2, 3) }
show { Point.new(z: 1, w: 2) }
show { Options.new(1) }
show { Struct.new(:a, :a) }
show { Struct.new("lower") }
show { [Struct.new("Named", :a).name, Struct::Named.new(1)] }
show { pt = Point.new(1, 2); pt.x = 5; pt[:y] += 1; pt[0] *= 2; [pt["x"], pt[-1], pt.to_a, pt.to_h, pt.values_at(1, 0..2), pt.each_pair.to_a, pt.size] }
show { Point.new[2] }
show { Point.new[-3] }
show { Point.new[:z] }
show { Point.new.freeze.x = 1 }
show { pt = Point.new(1, 2); %i[@a @b @c].each { pt.instance_variable_set(it, 0) }; pt.y = 7; [pt.instance_variables, pt.dup, pt.dup.instance_variables] }
show { wide = Wide.new(*1..26); wide.z = 0; [wide.a, wide.y, wide.sum, wide.dup == wide] }
show { pt = Point.new(1); pt.y = pt; [pt.inspect, pt == pt.dup, pt.hash == pt.hash] }
show { [Point.new(1, 2) == Point.new(1.0, 2), Point.new(1, 2).eql?(Point.new(1.0, 2)), {Point.new(1, [2]) => :found}[Point.new(1, [2])]] }
show { [Point.new([{a: 1}]).dig(:x, 0, :a), Point.new(1, 2).deconstruct_keys(%i[y z]), (Point.new(1, 2) in {x: 1, y: 2}), (Point.new(1, 2) in [_, 3])] }
show { [Point.instance_method(:x).arity, Point.instance_method(:x=).arity, Point.instance_method(:x).source_location] }
show { Class.new(Point) { def initialize(n) = super(n, n) }.new(4).to_a }
show { [Coord.new(1, 2), Coord[lng: 2, lat: 1], Money.new(5), Coord.new(1, 2).frozen?, Coord.new(1, 2).dup.frozen?, Data.define.new] }
show { [Coord.new(1, 2).with(lng: 9), Coord.new(1, 2).to_h, Coord.members, Coord.new(1, 2) == Coord.new(1, 2), (Coord.new(1, 2) in {lat: 1})] }
show { Coord.new(1) }
show { Coord.new(1, 2, 3) }
show { Coord.new(lat: 1, lng: 2, alt: 3) }
show { Coord.new(1, 2).with(1) }
show { Coord.new(1, 2).instance_variable_set(:@a, 1) }
show { Data.define(:a=) }
