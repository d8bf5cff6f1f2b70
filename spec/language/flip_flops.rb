# Each flip-flop has a state of its own, even in eval.
def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h{16}/, "0x")}"
end

first, second = Array.new(2) { eval("proc { |i| i if (i == 2)..(i == 9) }") }
try { (0..3).map(&first) }
try { (0..3).map(&second) }
try { (1..6).select { true if (it % 3 == 0)...(it % 3 == 0) } }
