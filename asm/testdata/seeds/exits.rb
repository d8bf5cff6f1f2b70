def find(list)
  list.each { |x| next if x == 1; return x if x > 2 }
  0
ensure
  $left = list.size
end
def tries(n)
  n += 1
  raise ArgumentError, "again" if n < 3
  n
rescue ArgumentError => e
  p e.message, $!.class
  retry
end
def turns(i = 0)
  while i < 5
    begin
      i += 1
      Integer("x")
    rescue
      next if i == 1
      break
    end
  end
  [i, (1 / 0 rescue 7), [1, 2].each { |x| break x }, -> { return 4 }.()]
end
4.times { |i| p find([1, i, 2]), tries(i), turns, $left }
