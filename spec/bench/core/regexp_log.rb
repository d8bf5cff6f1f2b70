# Reads the fields of access-log lines through captures.
lines = Array.new(1000) do |i|
  %(10.#{i % 200}.3.#{i % 250} - - [12/Mar/2024:10:#{10 + i % 50}:07 +0000] "GET /items/#{i}?page=#{i % 9} HTTP/1.1" #{200 + i % 3} #{i * 17})
end
pattern = /\A(\S+) \S+ \S+ \[([^\]]+)\] "(\w+) (\S+) [^"]*" (\d{3}) (\d+)\z/
sum = 0
260.times do
  lines.each { |line| sum += $1.size + $4.size + $5.to_i + $6.to_i if line =~ pattern }
end
puts sum
