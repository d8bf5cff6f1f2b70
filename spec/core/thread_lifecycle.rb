# Threads start, fail, and are interrupted at the points that their masks allow.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

def asleep(thread) = (Thread.pass until thread.stop?; thread)

Thread.report_on_exception = false
p Thread.new(1, 2) { |a, b| a + b }.value, Thread.new {}.join.status
failed = Thread.new { raise IOError, "lost" }
show { failed.join }
p failed.status

sleeper = asleep(Thread.new { begin; sleep; ensure; puts "ensured"; end })
p sleeper.status, sleeper.join(0.001), sleeper.backtrace_locations[0].label, sleeper.kill.join.alive?
p asleep(Thread.new { Thread.stop; :woken }).wakeup.value

gate = Queue.new
masked = asleep(Thread.new do
  Thread.handle_interrupt(IOError => :never) { p gate.pop, Thread.pending_interrupt? }
  puts "not reached"
end)
masked.raise(IOError, "held back")
gate << :opened
show { masked.join }

Thread.current[:a] = 1
Thread.current.thread_variable_set("b", 2)
p Fiber.new { [Thread.current[:a], Thread.current.thread_variable_get(:b)] }.resume
show { Thread.current.fetch(:missing) }
show { Thread.current.join }
show { Thread.new }

group = ThreadGroup.new.add(member = asleep(Thread.new { sleep })).enclose
p group.list == [member]
show { ThreadGroup::Default.add(member) }
asleep(Thread.new { begin; sleep; ensure; puts "killed at exit"; end })
