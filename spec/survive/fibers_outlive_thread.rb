# No other thread may resume a fiber that its thread has left suspended, but each may look at it.
fiber, enumerator = Thread.new do
  [Fiber.new { Fiber.yield }.tap(&:resume), Enumerator.produce(1, &:succ).tap(&:next)]
end.value
GC.start
Fiber.new {}.resume
p fiber.alive?, fiber.inspect[/\(.*\)/], fiber.blocking?, fiber.backtrace.class, ObjectSpace.each_object(Fiber).include?(fiber)
[-> { fiber.resume }, -> { fiber.transfer }, -> { fiber.kill }, -> { fiber.raise }, -> { enumerator.next }].each do |use|
  use.call
rescue FiberError => e
  puts e.message
end
p enumerator.rewind.next
