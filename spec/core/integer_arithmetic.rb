# Integers cross the 64-bit boundary in both directions, and divide by rounding down.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

edges = [7, -7, 2**62, 2**63 - 1, -2**63, 2**64 + 1, -10**25]
edges.product([-1, 3, -2**63, 2**64]) { |a, b| p [a + b, a - b, a * b, a.divmod(b), a.remainder(b), a <=> b, a & b, a | b, a ^ b] }
edges.each { |n| p [-n, n.abs, ~n, n << 2, n >> 65, n.bit_length, n.size, n[1], n[1, 3], n[60..66], n.to_s(36), n.gcd(14), n.lcm(14), n.fdiv(3)] }
p 2**63 == 2.0**63, 2**63 - 1 == 2.0**63, 2**53 + 1 > 2.0**53, 1 <=> Float::NAN
p 3**40, (-2)**-3, 4**0.5, (-8)**(1.0 / 3), 0**0, 7.pow(10**20, 13), 7.pow(5, -13)
p Integer.sqrt(10**40 - 1), 7.ceildiv(2), 7.ceildiv(0.5), (10**400).fdiv(10**399)
p (10**45 + 7).digits(1000), (7**200).digits.reverse.join == (7**200).to_s, 0.digits
p [25, -25, 35].map { |n| [n.round(-1), n.round(-1, half: :even), n.round(-1, half: :down), n.floor(-1), n.ceil(-1), n.truncate(-1)] }
p 65.chr, 200.chr, 0x3042.chr("UTF-8"), 3.upto(5.5).to_a, 3.downto(1).size, (2**64).times.first(2)
show { 1 / 0 }
show { 1 + nil }
show { 1 < "2" }
show { 2**(2**64) }
show { 10.to_s(37) }
show { 256.chr }
show { 0x110000.chr("UTF-8") }
show { 0xD800.chr("UTF-8") }
show { -1.digits }
show { Integer.sqrt(-1) }
show { 15.round(-1, half: :sideways) }
