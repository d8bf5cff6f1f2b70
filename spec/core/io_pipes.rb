require_relative "scratch"

IO.pipe do |r, w|
  p r.read_nonblock(1, exception: false), IO.select([r], nil, nil, 0), r.wait_readable(0)
  show { r.read_nonblock(1) }
  w.write("abc")
  p IO.select([r], [w]).map(&:size), r.readpartial(10)
  r.timeout = 0.01
  show { r.read(1) }
end

# A thread that blocks lets the others run, and each write stays in one piece.
IO.pipe do |r, w|
  writers = %w[a b c].map { |letter| Thread.new { w.write(letter * 300_000) } }
  reader = Thread.new { r.read }
  writers.each(&:join)
  w.close
  p reader.value.size, reader.value.squeeze.chars.sort
end

def blocked_reader(io)
  Thread.new { io.read rescue $! }.tap { |thread| Thread.pass until thread.status == "sleep" }
end

IO.pipe { |r, _| p blocked_reader(r).tap { r.close }.value }
IO.pipe { |r, _| p blocked_reader(r).tap { _1.raise("stop") }.value }
IO.pipe do |r, w|
  r.close
  show { w.write("x") }
end

# What only has write can be $stdout.
pieces = []
$stdout = Object.new.tap { |out| out.define_singleton_method(:write) { |*texts| pieces << texts } }
puts "a", ["b\n"]
print 1, 2
putc 65
p :c
$stdout = STDOUT
p pieces
show { $stdout = 1 }
