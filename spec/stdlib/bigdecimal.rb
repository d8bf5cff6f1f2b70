require "bigdecimal"
require "bigdecimal/util"
def show
  p yield
rescue StandardError => e
  p e
end
numbers = %w[0 -1.5 1234.5678 100 Infinity].map(&:to_d)
numbers.product([3, "0.07".to_d, 0.1, 1r / 3]) { |a, b| show { [a + b, a * b, a / b, a % b, a <=> b] } }
numbers.each { |a| show { [a.precision, a.scale, a.to_s("3F"), a.to_s("+2E"), a.round(2), a.round(half: :even), a.to_f, a._dump, a**2, a.round] } }
["1_000.5", " 1 ", "1.", ".5", "1e", "1__0", "", "abc", "1d2", "1,5"].each { |text| show { [text.to_d, BigDecimal(text)] } }
show { BigDecimal("1") / 0 }
show { BigDecimal("0") / 0 }
show { [BigDecimal("2").sqrt(10), BigDecimal("2")**-2, BigDecimal("3")**-1, BigDecimal("1.05")**0.5, BigDecimal("2").div(3, 5), 1 + "1.5".to_d] }
show { [BigMath.log(BigDecimal("20"), 20), BigMath.exp(BigDecimal("-2.5"), 20), format("%.2f", "2.675".to_d), 0.1.to_d, (1r / 3).to_d(4)] }
