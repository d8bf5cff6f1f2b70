# Mutex, ConditionVariable and the queues block only the thread that waits.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

lock, count = Mutex.new, 0
Array.new(4) { Thread.new { 50.times { lock.synchronize { seen = count; Thread.pass; count = seen + 1 } } } }.each(&:join)
p count
show { lock.unlock }
show { lock.synchronize { lock.lock } }
Thread.new { lock.lock }.join
p lock.locked?

changed, ready = ConditionVariable.new, false
waiters = Array.new(3) { |i| Thread.new { lock.synchronize { changed.wait(lock) until ready; i } } }
Thread.pass until waiters.all?(&:stop?)
lock.synchronize { ready = true; changed.broadcast }
p waiters.map(&:value), lock.synchronize { changed.wait(lock, 0.001) }

belt = SizedQueue.new(2)
producer = Thread.new { 5.times { belt << it }; belt.close }
Thread.pass until producer.stop?
p belt.size, belt.num_waiting, belt.push(9, timeout: 0), Array.new(6) { belt.pop }
show { belt << 1 }
show { Queue.new.pop(true) }
p Queue.new.pop(timeout: 0.001), Queue.new([1, 2]).pop
producer.join
begin
  Queue.new.pop
rescue Exception => e
  p e.class, e.message.lines[0].chomp
end
show { sleep(-1) }
show { sleep("1") }
p 500.times.sum { sleep(1e-9) } # a timer may fire before the thread has stopped
