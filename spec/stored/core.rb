require_relative "fixture"

Point = Struct.new(:x, :y)
Pair = Data.define(:left, :right)

objects = fixture do
  [Point.new(1, 2.5), Pair.new(:a, "é"), Set[1, 2], 2**70, 3r / 4, Complex(1, 2), 1..5, /a+/i, "x".encode("UTF-16LE"),
   Time.utc(2020, 2, 29, 1, 2, 3.5r), Time.at(0, in: "+09:00"), Hash.new(7).merge!(a: 1), KeyError.new("gone")]
end
objects.each { |object| p object }
p objects[11][:missing], Marshal.load(Marshal.dump(objects)).first(12) == objects.first(12)
