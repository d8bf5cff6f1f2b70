# Builds strings by interpolation, concatenation, padding and appending.
sum = 0
400.times do |round|
  out = +""
  1500.times do |i|
    key = "item-#{i}"
    out << key.ljust(12, ".") << (round + i).to_s.rjust(6) << " " + key.upcase + "\n"
    out << "=" * (i % 7)
  end
  sum += out.sum + out.size
end
puts sum
