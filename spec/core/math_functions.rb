# Math gives the C library's digits, and refuses arguments outside a function's domain.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

%i[sin cos tan atan exp log log2 log10 sqrt sinh cosh tanh asinh].each { |name| p [0.5, 3, 7/2r].map { Math.send(name, it) } }
p Math.log(1000, 10), Math.log(125, 5), Math.log(10**400), Math.log2(2**5000), Math.cbrt(27), Math.hypot(3, 4)
p Math.gamma(10), Math.lgamma(-0.0), Math.frexp(12), Math.ldexp(0.75, 4), Math.atan2(-0.0, -1), Math.sqrt(-0.0)
show { Math.sqrt(-1) }
show { Math.acos(2) }
show { Math.gamma(-2) }
show { Math.sin("1") }
