require "timeout"
Warning[:experimental] = false

# Runs fibers in turn, and notes which hooks are called.
class Loop
  attr_reader :hooks

  def initialize = (@hooks, @ready, @waiting, @interrupted, @blocked = [], [], {}, {}, 0)
  def fiber(&) = Fiber.new(&).tap(&:resume)
  def kernel_sleep(*) = note { (@ready << Fiber.current) && Fiber.yield }
  def unblock(_, fiber) = @ready << fiber
  def fiber_interrupt(fiber, error) = note { @interrupted[fiber] ||= error }
  def process_wait(pid, flags) = note { Thread.new { Process::Status.wait(pid, flags) }.value }
  def timeout_after(_, error, message) = note { raise error, message }

  def block(*)
    @blocked += 1
    note { Fiber.yield }
  ensure
    @blocked -= 1
  end

  def io_wait(io, events, _)
    @waiting[Fiber.current] = [io, events]
    note { Fiber.yield }
    @interrupted[Fiber.current] ? raise(@interrupted[Fiber.current]) : events
  ensure
    @waiting.delete(Fiber.current)
  end

  def close
    until @ready.empty? && @waiting.empty? && @blocked.zero?
      fiber = @ready.shift
      next fiber.resume if fiber&.alive?

      @waiting.dup.each { |waiter, (io, events)| waiter.resume if @waiting[waiter] && (@interrupted[waiter] || (io.wait(events, 0.001) rescue nil)) }
      Thread.pass
    end
  end

  private

  def note = (@hooks |= [caller_locations(1, 1)[0].base_label.to_sym]) && yield
end

class BufferedLoop < Loop
  def io_read(io, buffer, length, offset) = note { Fiber.blocking { buffer.read(io, length, offset) } }
  def io_write(io, buffer, length, offset) = note { Fiber.blocking { buffer.write(io, length, offset) } }
  def io_select(*) = note { :selected }
end

def scheduled(name, scheduler = Loop.new)
  log = []
  Thread.new { Fiber.set_scheduler(scheduler) && yield(log) }.join
  p [name, log, scheduler.hooks.sort]
end

[Loop, BufferedLoop].each do |kind|
  scheduled(:pipe, kind.new) do |log|
    reader, writer = IO.pipe
    Fiber.schedule { log << reader.gets << reader.read(2) << reader.readpartial(9) << reader.read }
    Fiber.schedule { ["line\n", "ab", "cd"].each { writer << it and sleep 0 } and writer.close }
  end
  scheduled(:long_writes, kind.new) do |log|
    reader, writer = IO.pipe
    %w[a b].each { |letter| Fiber.schedule { writer.write(letter * 200_000) } }
    Fiber.schedule { log << reader.read(400_000).squeeze }
  end
end
scheduled(:select, BufferedLoop.new) { |log| Fiber.schedule { log << IO.select([]) } }
scheduled(:close) do |log|
  reader, $writer = IO.pipe
  Fiber.schedule { reader.gets rescue log << $!.message }
  Fiber.new(blocking: true) { Thread.new { reader.close } }.resume
end
scheduled(:locks) do |log|
  queue, mutex, condition = Queue.new, Mutex.new, ConditionVariable.new
  Fiber.schedule { mutex.synchronize { log << queue.pop } }
  Fiber.schedule { mutex.synchronize { log << :locked } }
  Fiber.schedule { queue << :pushed; log << Thread.new { :joined }.value }
end
scheduled(:child) { |log| Fiber.schedule { log << system("exit 3") << $?.exitstatus << (Process.wait rescue $!.class) } }
scheduled(:timeout) { |log| Fiber.schedule { Timeout.timeout(9) {} rescue log << $!.class } }
scheduled(:blocking) { |log| Fiber.new(blocking: true) { sleep 0.001; log << Fiber.current_scheduler }.resume }
