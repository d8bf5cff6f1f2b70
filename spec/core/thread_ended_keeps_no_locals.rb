# A Thread that has ended keeps its value, and nothing else that its methods had in hand.
seen = ObjectSpace::WeakMap.new
def work(seen) = (scratch = Object.new; seen[scratch] = true; :done)

threads = Array.new(100) { Thread.new { work(seen) }.join }
3.times { GC.start }
p seen.size < 50, threads.map(&:value).uniq
