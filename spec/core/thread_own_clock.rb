# A thread's CPU clock never goes back, however often the thread waits.
readings = Array.new(100) do
  Thread.new { 1000.times {} }.join
  Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :nanosecond)
end
p readings == readings.sort, readings.last > readings.first
