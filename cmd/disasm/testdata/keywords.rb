# The number of each keyword depends on every name that is interned before it.
class Shelf::Row < Board
  def stock(label, size: usual, &filler)
    @tally ||= Counter.fresh(label) { |item, &visitor| yield item }
    owner.title = heading
    owner.weight += crate.mass
    owner.left, $spare = Pair(first_half), ready?(second_half)
    empty_now? spare_room
    :ignored
    class << self; @@shared = :kept; end
  rescue Spill => accident
    note :rescued
  ensure
    note :ensured
  end
  super() rescue nil
end
/(?<year>\d+)/ =~ text if text in {month:, **others}
report(mode: 1, Shelf: 2, Row: 3, Board: 4, stock: 5, label: 6, usual: 7, filler: 8, "@tally": 9, Counter: 10, fresh: 11)
report(title: 1, "title=": 2, heading: 3, "weight=": 4, mass: 5, "left=": 6, "$spare": 7, Pair: 8, ready?: 9, empty_now?: 10)
report(ignored: 1, "@@shared": 2, kept: 3, accident: 4, rescued: 5, ensured: 6, year: 7, month: 8, "+": 9, "two words": 10, é: 11)
