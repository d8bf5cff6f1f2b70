# Kernel's conversions are strict, and String's read as far as they can.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

["12", " 0x1f ", "1_000", "1__0", "1.5", "1.", ".5e1", "2/4", "1.5/2", "1/2.5", "3-4i", "-i", "1@0", "1+", "", "x"].each do |text|
  p [text, text.to_r, text.to_c] + %i[Integer Float Rational Complex].map { send(it, text, exception: false) }
end
p Integer("z", 36), Integer(-2.9), Float(1/4r), Rational(0.5, "3"), Complex("1", 2i), nil.to_r, nil.to_c
show { Integer("9", 8) }
show { Integer(9, 8) }
show { Integer(nil) }
show { Float("1e") }
show { Rational("a") }
show { Complex(:a) }
show { Integer("1", exception: nil) }
