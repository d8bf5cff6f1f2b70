class Box
  attr_accessor :x
end
Pair = Struct.new(:a)

def trace(*events, &)
  seen = []
  TracePoint.new(*events) { |tp| seen << "#{tp.defined_class}##{tp.method_id}" }.enable(&)
  puts "#{events}: #{seen.join(" ")}"
end

n, text, list, table, box, pair = 1, +"a", [1], { a: 1 }, Box.new, Pair.new(1)
[%i[c_call], %i[c_return], %i[c_call c_return]].each do |events|
  trace(*events) { [n + n, n - 1, n * n, n / n, n % n, n & n, n | n, n << 1, 1.5 + n] }
  trace(*events) { [n < n, n >= n, n == n, n != n, text == text, box == box, !n, n.nil?] }
  trace(*events) { [list[0], list[0] = 1, list << 1, list.size, list.length, list.empty?, table[:a], table[:a] = 1, text << "a"] }
  trace(*events) { [box.x, box.x = 1, pair.a, pair.a = 1, box.send(:x)] }
end

below = []
TracePoint.new(:c_call, :c_return) { below << caller_locations(1).map(&:label).first }.enable { [box.x, n + n] }
p below.uniq
