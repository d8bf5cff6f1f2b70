# Hooks run in order, and hear of threads and fibers.
def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h{16}/, "0x")}"
end

heard, target = [], -> {}
outer, inner = %i[outer inner].map { |name| TracePoint.new(:b_call) { heard << name } }
outer.enable { inner.enable(target:) { target.call } }
p heard
try { inner.enable(target:) { inner.enable } }

heard = []
TracePoint.new(:thread_begin, :thread_end) { heard << it.event }.enable(target_thread: nil) { Thread.new {}.join }
TracePoint.new(:fiber_switch) { heard << it.event }.enable { Fiber.new { Fiber.yield }.tap(&:resume).resume }
p heard
