# Each operator gives the same at the edges of its fast path, after running hot on ordinary operands.
EDGES = [0, 1, -1, 2, -7, 63, 64, 2**31, -2**31, 2**53 + 1, 2**62, 2**63 - 1, -2**63, 2**64,
         0.0, -0.0, 1.5, -2.5, 9007199254740992.0, 1e300, Float::INFINITY, Float::NAN].freeze

def attempt
  yield
rescue ZeroDivisionError, FloatDomainError, NoMethodError, TypeError, Math::DomainError => e
  e.class
end

def digest(values) = values.inspect.each_byte.inject(0) { |sum, byte| (sum * 31 + byte) % 1_000_003 }

%w[+ - * / % & | ^ < <= > >= == != <=>].each do |operator|
  [[7, 3], [7.5, 3.5], [7, 3.5], [7.5, 3]].each do |warm|
    function = eval("->(a, b) { a #{operator} b }")
    20.times { attempt { function.(*warm) } }
    print digest(EDGES.product(EDGES).map { |a, b| attempt { function.(a, b) } }), " "
  end
  puts operator
end

["a + 1", "a - 1", "a * 3", "a / 4", "a % 8", "a / 3", "a % 3", "a / -2", "a << 1", "a >> 2", "a[1]", "a < 2", "a == 0", "-a", "~a", "a.abs",
 "a.succ", "a.pred", "a.to_f", "a.to_i", "a.floor", "a.zero?", "a.even?", "Math.sqrt(a)", "1 << a % 70", "-9 >> a % 70"].each do |source|
  [5, 5.5].each do |warm|
    function = eval("->(a) { #{source} }")
    20.times { attempt { function.(warm) } }
    print digest((EDGES * 3).map { |a| attempt { function.(a) } }), " "
  end
  puts source
end
