# A change to anything that hot code has assumed takes effect at once, also in the middle of a loop.
class Counter
  attr_reader :step
  def initialize = @step = 1
  def bump(n) = n + step
end
LIMIT = 2

def run(counter)
  total = 0
  2000.times do |i|
    total = counter.bump(total) + LIMIT
    yield i
  end
  total
end

counter = Counter.new
p run(counter) { |i| Counter.class_eval { def step = 10 } if i == 1500 }
p run(counter) { |i| def counter.bump(n) = n - 1 if i == 1500 }
p run(Counter.new) { |i| Object.send(:remove_const, :LIMIT) && Object.const_set(:LIMIT, 0.5) if i == 1500 }
p run(Counter.new) { |i| Counter.prepend(Module.new { def bump(n) = super + 3 }) if i == 1500 }

calls = 0
trace = TracePoint.new(:call) { |point| calls += 1 if point.path == __FILE__ }
run(Counter.new) { |i| trace.enable if i == 1990 }
trace.disable
p calls

class Box
  def fill(n) = @content = n
end
box = Box.new
p((1..2000).each { |i| box.freeze if i == 1800; box.fill(i) }) rescue p $!.class, box.instance_variable_get(:@content)

sum = 0
1.upto(2000) do |i|
  Integer.prepend(Module.new { def *(other) = 0 }) if i == 1500
  sum += i * 2
end
p sum
