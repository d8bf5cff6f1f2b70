# The result of an earlier statement is garbage while a later call runs.
SEEN = ObjectSpace::WeakMap.new

def batch = Array.new(1000) { Object.new.tap { SEEN[it] = true } }

def collected?
  3.times { GC.start }
  SEEN.size < 500
end

def job
  batch
  collected?
end

def job_with_arguments(a, b)
  [a, batch].size
  compare(a, b)
end

def compare(*) = collected?

def keep(_a, _b, _c, held = batch) = held.size

def job_through_a_builtin
  keep(1, 2, 3)
  Array.new(10) { it.to_s }.sort_by(&:size) # overwrites what CRuby has left on the C stack
  catch(:done) { collected? }
end

p job, job_with_arguments(1, 2), job_through_a_builtin
