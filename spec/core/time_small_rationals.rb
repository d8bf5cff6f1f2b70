# Rationals that are whole nanoseconds take a shorter way than the others, and must give the same.
[1r / 8, -1r / 8, 1r / 3, -7r / 10**9, 1r / 10**10, Rational(2**63 - 1, 1000), Rational(-2**63, 2), Rational(2**70 + 1, 2)].each do |n|
  p [Time.at(n).to_r, Time.at(n).subsec, *%i[millisecond usec nsec].map { Time.at(0, n, it).to_r }]
end
%w[05.5 05.000000001 59.999999999 05.0000000001 60.25 00.000].each do |second|
  p [9, 3, nil].map { Time.new("-0020-01-02 03:04:#{second}", in: "UTC", precision: it).to_r }
end
p Time.new("+123456789012345678901-01-02 03:04:05Z").year, (Time.new("2020-01-02 03:04:61.5") rescue $!)
