# Making, moving and formatting Times.
total = 0
300_000.times do |i|
  time = Time.utc(2000 + i % 30, 1 + i % 12, 1 + i % 28) + i
  total += time.strftime("%Y-%m-%d %H:%M:%S").size + time.yday + (time - Time.at(i)).to_i + Time.now.nsec * 0
end
puts total
