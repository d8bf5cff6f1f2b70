require "bigdecimal"
require "bigdecimal/math"
require "bigdecimal/newton"

def attempt = p((yield rescue $!.class))
%i[sqrt cbrt exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc gamma lgamma].each do |name|
  %w[0.3 -2.5 1e-20 12.125].each { |text| attempt { BigMath.public_send(name, BigDecimal(text), 25) } }
end
p BigMath.PI(60), BigMath.atan2(-1, -2, 20), BigMath.hypot(3, 4, 5), BigDecimal("1.5")**BigDecimal("2.5"), BigDecimal(7)**-3
p BigDecimal("1e40") / 7, BigDecimal("0.01").precision, BigDecimal("1e100").add(BigDecimal("-1e-100"), 5)

class Circle
  def zero = BigDecimal(0)
  def one = BigDecimal(1)
  def two = BigDecimal(2)
  def ten = BigDecimal(10)
  def eps = BigDecimal("1e-16")
  def values(x) = [(x[0] * x[0]) + (x[1] * x[1]) - 2, x[0] - x[1]]
end
include Newton
BigDecimal.limit(50)
x = [BigDecimal(3), BigDecimal(2)]
nlsolve(Circle.new, x)
p x.map { it.round(6) }
