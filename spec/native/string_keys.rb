# Native code hashes and compares String keys itself, so it must agree with Hash at every length and encoding.
def look(table, key) = [table[key], table.key?(key), table.fetch(key, :absent), table.fetch(key) { :block }]
def put(table, key, value) = table[key] = value

WORDS = (0..70).map { |n| ("a".."z").cycle.first(n).join }
large = WORDS.each_with_index.to_h
small = large.first(5).to_h
identical = small.dup.compare_by_identity
accented = { "é" => :utf8, "é".b => :binary, "abc".encode("UTF-16LE") => :wide, "abc".b => :ascii }

3.times do |round|
  p WORDS.count { |word| look(large, word.dup) == [word.size, true, word.size, word.size] }
  p WORDS.drop(1).count { |word| (0...word.size).all? { |at| look(large, word.dup.tap { _1[at] = "!" })[1] == false } }
  p ["", "ab", "ab".b, "abcd", "abce", small.keys[2]].map { [look(small, _1), look(identical, _1)[1]] }
  p ["é", "é".b, "é".encode("ISO-8859-1"), "abc", "a\0b\0c\0".b, "abc".encode("UTF-16LE")].map { look(accented, _1)[0] }

  built = { first: round }
  WORDS.first(12).each { |word| put(built, word.size.odd? ? word.dup : word.dup.freeze, word.size) }
  put(built, "abc", :again)
  p built.keys.drop(1).all?(&:frozen?), built.rehash.size, built.values_at("abc", "abcd", "abcdefghijk")
  small.delete("ab")
end

class Counter
  @@step = 1
  STEP = 10
  class << self
    def step = @@step + STEP
  end
end
objects = Array.new(3) { |i| Object.new.tap { _1.singleton_class.const_set(:OWN, i) } }
objects.each { |object| class << object; def own = OWN; end }
steps = Array.new(60) do |n|
  Counter.class_variable_set(:@@step, n) if n % 20 == 19
  Counter.remove_class_variable(:@@step) && Counter.class_variable_set(:@@step, 100) if n == 50
  Counter.singleton_class.const_set(:STEP, 1000) if n == 55
  Counter.step + objects[n % 3].own
end
p steps, [nil, 1, :a, "a", [].freeze, 2.5].cycle.first(60).map { _1.frozen? }.tally
