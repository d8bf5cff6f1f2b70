def attempt
  p yield
rescue NoMemoryError, StandardError => e
  p e.class
end
[0..2**60, 1..2**61, 0...2**62].each do |span|
  attempt { [1, 2].values_at(span) }
  attempt { Struct.new(:a).new.values_at(span) }
  attempt { "ab".match(/a/).values_at(span) }
  attempt { [1, 2].fill(0, span) }
  attempt { [1, 2].tap { it[span] = 0 } }
  attempt { [1, 2][span] }
  attempt { [1, 2].fetch_values(span) }
end
attempt { [].insert(2**60, 1) }
attempt { [][2**60] = 1 }
attempt { [1].first(2**60) }
attempt { (1..).first(2**61) }
attempt { (1..2**62).last(2**61) }
attempt { [1].each_slice(2**61).to_a }
