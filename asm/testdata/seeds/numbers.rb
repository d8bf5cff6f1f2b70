def sum(n)
  total, i, f = 0, 0, 0.5
  while i < n
    total += i * 3 - (i & 1) + i % 2 unless i == 2
    f = f * 1.5 / 2 if !i.nil? && i != 3
    i += 1
  end
  a, b = total, f
  a, b = b, a
  [a, b, [total, i].max, total << 2]
end
def kind(x)
  case x
  when 0, 1 then :small
  when :a, "s" then :name
  else nil
  end
end
def fill(list)
  3.times { |i| list[i] = list[i - 1] || list.size; list << i }
  list.empty? ? 0 : list
end
5.times { |i| p sum(i), kind(i), kind("s"), fill([i]) }
