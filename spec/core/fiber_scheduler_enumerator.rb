# An Enumerator's fiber waits through the scheduler too.
Warning[:experimental] = false

class Turns
  def initialize = (@loop, @ready = Fiber.current, [])
  def fiber(&) = @ready << Fiber.new(&)
  def kernel_sleep(*) = (@ready << Fiber.current) && @loop.transfer
  def io_wait(_, events, _) = kernel_sleep.then { events }
  def block(*) = @loop.transfer
  def unblock(_, fiber) = @ready << fiber
  def fiber_interrupt(*) = nil
  def close = (@ready.shift.transfer until @ready.empty?)
end

Thread.new do
  Fiber.set_scheduler(Turns.new)
  reader, writer = IO.pipe
  queue = Queue.new
  inner = Enumerator.new { |out| out << reader.gets << queue.pop; sleep 0; raise "ended" }
  outer = Enumerator.new { |out| loop { out << [inner.next, Fiber.blocking?] } }
  Fiber.schedule { 3.times { p((outer.next rescue $!)) } }
  Fiber.schedule { writer.puts "line"; 3.times { sleep 0 }; queue << :item }
end.join
