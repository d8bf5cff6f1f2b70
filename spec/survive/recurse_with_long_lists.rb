# Each level holds a copy of the list, so the memory would run out long before the frames.
list = [0] * 100_000
def spread(*list) = spread(*list)
def count(depth, *list) = depth.zero? ? list.size : count(depth - 1, *list)
def descend(depth, &) = depth.zero? ? yield : descend(depth - 1, &)

[-> { spread(*list) }, -> { spread(*list) }].each do |run|
  run.call
rescue SystemStackError => e
  p e.class
end
p descend(2000) { count(3, *list.first(10_000)) }

Link = Struct.new(:rest)
p list.inject(:last) { |rest, _| Link.new(rest) }.dig(*list)
