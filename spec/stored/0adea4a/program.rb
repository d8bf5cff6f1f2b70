def add(a, b = 2, scale: 1) = (a + b) * scale
total = [1].sum { |n| add(n) }
begin
  raise "no" if total > 2
rescue => e
  puts e.message
end
