# times and its block are inlined: no frame is pushed, and the loop keeps sum and i in registers.
def subject(n)
  sum = 0
  n.times { |i| sum += i }
  sum
end
200.times { method(:subject).call(1) + method(:subject).call(2) }
