class Tags < Set
  def add(tag) = super(tag.downcase)
  def delete(tag) = super(tag.downcase)
  def include?(tag) = super(tag.downcase)
end
tags = Tags["Ruby", "Go"]
p tags.add?("RUBY"), tags.add?("C"), tags.delete?("GO"), tags.delete?("Zig"), tags & %w[RUBY Zig], (tags ^ %w[RUBY Zig]).sort

class Sorted < Set
  def each(&) = to_a.sort.each(&)
end
seen = []
p Sorted[3, 1, 2].select! { seen << it; it > 1 }, seen, Sorted[3, 1, 2].map! { it * 2 }, Sorted[3, 1, 2].classify(&:odd?)
p Sorted[3, 1] & Sorted[1, 2, 3], Sorted[3, 1].intersect?(Sorted[1, 2]), Sorted[3, 1].disjoint?(Sorted[2, 4]), Sorted[3, 1] <= Sorted[1, 3, 5]
