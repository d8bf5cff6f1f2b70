# Lazy chains, generators and external enumeration.
sum = (1..).lazy.map { |n| n * 3 }.select(&:even?).reject { |n| n % 5 == 0 }.first(200_000).sum
counter = Enumerator.new do |y|
  n = 0
  loop { y << n += 1 }
end
sum += counter.take(1_000_000).last
400_000.times { sum += counter.next }
1.step(3_000_000, 3) { |n| sum += n }
puts sum
