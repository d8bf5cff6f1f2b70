# A Float rounds as the decimal number that it prints as.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

[2.5, -2.5, 2.675, 5.015, 0.285, 291.4, 0.1 + 0.2, -0.004, 12_345.678, 1e20].each do |x|
  [-2, 0, 1, 2, 15].each { |d| p [x.round(d), x.round(d, half: :even), x.round(d, half: :down), x.floor(d), x.ceil(d), x.truncate(d)] }
end
p 1e16, 1e15, 1e-4, 1e-5, -0.0, 1.0.next_float, 0.0.prev_float
p 7.5.divmod(-2), -7.5 % 2, 1 % Float::INFINITY, -7.5.remainder(2), 2.0**0.5, (-4.0)**0.5
p 0.1.to_r, 0.1.rationalize, 0.441.rationalize(0.001), 3.14.rationalize(1/100r), 1e25.to_i
p 0.0.eql?(-0.0), 1.0.eql?(1), Float::NAN == Float::NAN, 1.5.coerce(2)
show { Float::NAN.round }
show { Float::INFINITY.to_i }
show { 1.0.divmod(0) }
show { 1.0 > nil }
