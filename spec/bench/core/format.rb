# Formats integers, floats and strings, by position and by name.
sum = 0
350_000.times do |i|
  sum += format("%05d %-10s %8.3f", i, "name", i / 7.0).size
  sum += ("%x:%b:%e" % [i, i & 63, i * 1.5]).size
  sum += format("%<id>d of %{all}", id: i, all: "many").size
end
puts sum
