# Jump to a "Switch": each fiber and thread keeps a stack of its own, and has a lane on the timeline.
def count_from(n)
  loop { Fiber.yield(n += 1) }
end

counter = Fiber.new { count_from(0) }
puts counter.resume
puts counter.resume

worker = Thread.new { 6 * 7 }
puts worker.value
