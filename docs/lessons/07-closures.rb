# Jump to "Move to heap", then to an "Outer variable": count outlives the frame of counter.
def counter
  count = 0
  -> { count += 1 }
end

tick = counter
tick.call
puts tick.call
