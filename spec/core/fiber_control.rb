# Fibers pass values, exceptions and control by resume, yield and transfer.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

echo = Fiber.new { |a, b| c = Fiber.yield(a + b); Fiber.yield(c, c); :done }
p echo.resume(1, 2), echo.resume(4), echo.resume, echo.alive?
show { echo.resume }
show { Fiber.yield }
show { Fiber.new { Fiber.current.resume }.resume }
show { Fiber.new {}.raise("early") }
show { Fiber.new { break }.resume }

catcher = Fiber.new { begin; Fiber.yield; rescue IOError => e; e.message; end }
catcher.resume
p catcher.raise(IOError, "caught")
Fiber.new { begin; Fiber.yield; ensure; puts "ensured"; end }.tap(&:resume).kill

root = Fiber.current
second = Fiber.new { |x| root.transfer(x + 1) }
p Fiber.new { |x| second.transfer(x * 2) }.transfer(5)
show { second.resume }

Fiber[:user] = "ada"
p Fiber.new { Fiber[:user] += "!" }.resume, Thread.new { Fiber[:user] }.value, Fiber.new(storage: nil) { Fiber[:user] }.resume
p Fiber.blocking?, Fiber.new { [Fiber.blocking?, Fiber.blocking(&:blocking?)] }.resume

# Those that are kept go on where they were, while thousands of others are reclaimed.
kept = Array.new(3000) do |i|
  fiber = Fiber.new { "n#{i}" =~ /\d+/; [i].each { |n| Fiber.yield; Fiber.yield [n, $&, fiber.alive?] } }
  fiber.resume
  fiber if i % 1000 == 0
end
p kept.compact.map(&:resume)
