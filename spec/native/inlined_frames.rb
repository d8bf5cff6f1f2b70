# Inlined methods and blocks look like real frames to everything that can see frames.
def leaf(n) = n == 900 ? caller(0).map { it[/'.*'/] } : n
def middle(n) = [n].each { |x| return leaf(x) }
p (1..1000).map { middle(it) }.grep(Array)

def divide(a, b) = a / b
def careful(n)
  2.times { |i| divide(i, n) }
rescue ZeroDivisionError => e
  e.backtrace.map { it[/\d+:in.*/] }
end
p 1000.downto(0).map { |n| careful(n) }.last

def keep(&block) = block
def maybe_capture(n, procs)
  total = n
  3.times do |i|
    total += i
    procs << keep { total += 100 } if n == 700
    procs.last&.call
  end
  total
end
procs = []
p (0..1000).sum { |n| maybe_capture(n, procs) }, procs.map(&:call)

def peek(n)
  doubled = n * 2.0
  n == 800 ? binding : nil
end
p 1000.times.filter_map { |n| peek(n) }.map { it.local_variable_get(:doubled) }

def last_match(text, n)
  text =~ /b+/ if n > 600
  $~ && $~[0]
end
p 1000.times.map { |n| last_match("abbc", n) }.tally

def first_big(rows)
  rows.each { |row| row.each { |x| break if x.zero?; return x if x > 5 } }
  :none
end
def with_cleanup(rows, log)
  rows.each do |row|
    return row if row.size > 1
  ensure
    log << row.size
  end
end
log = []
p 1000.times.map { |n| [first_big([[1, 0, 9], [n % 8]]), with_cleanup([[1], [1, 2]], log)] }.uniq, log.sum
