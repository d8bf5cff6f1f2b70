# Under a scheduler, a non-blocking fiber that would wait gives way to the others.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

class RoundRobin
  def initialize = @ready = []
  def fiber(&) = Fiber.new(&).tap(&:resume)
  def kernel_sleep(_ = nil) = (@ready << Fiber.current; Fiber.yield)
  def block(_blocker, _timeout) = Fiber.yield
  def unblock(_blocker, fiber) = @ready << fiber
  def io_wait(*) = raise(NotImplementedError)
  def fiber_interrupt(fiber, exception) = fiber.raise(exception)
  def close = (@ready.shift.resume until @ready.empty?)
end

log = []
Thread.new do
  Fiber.set_scheduler(RoundRobin.new)
  queue, lock = Queue.new, Mutex.new
  Fiber.schedule { log << queue.pop }
  2.times { |i| Fiber.schedule { lock.synchronize { log << i; sleep 100; queue << :item } } }
  log << :scheduled
end.join
p log
show { Fiber.schedule {} }
show { Fiber.set_scheduler(Object.new) }
