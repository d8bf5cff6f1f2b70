# Code written for Thread.new passes arguments to Fiber.new, which drops them unless there are keywords too.
p Fiber.new(1) { |x| [x] }.resume, Fiber.new({ blocking: true }) {}.blocking?
p((Fiber.new(1, blocking: true) {} rescue $!))
