# Rational and Complex stay exact until they meet a Float.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

[2, -3/4r, 0.5, Complex(1, 2)].each do |other|
  [7/3r, Complex(3, -1/2r), Complex(1.5, 2)].each { |x| p [x + other, other - x, x * other, x / other, x**other, x == other] }
end
p (22/7r).round(2), (-5/2r).round, (5/2r).round(half: :even), (2245/7r).floor(-1), (22/7r).rationalize(1/10r)
p Complex(3, 4).abs, Complex(3, 0).abs, Complex(1, 1)**8, Complex(1, 2)**-2, Complex.polar(2, Math::PI / 2), Complex(0, 1).polar
p 2 * Complex(1/2r, 2.5), Complex(1, Float::NAN), Complex(1, -0.0).to_s, Complex(1/2r, 1/3r).numerator
p({ 1/2r => 1, 2i => 2 }.values_at(2/4r, Complex(0, 2)))
show { Rational(1, 0) }
show { 0r**-1 }
show { Complex(1, 2).to_f }
show { Complex.rect(1, "2") }
