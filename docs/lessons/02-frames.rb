# Jump to the next "Method lookup" and step on: each call pushes a control frame, and leave pops it.
def factorial(n)
  n < 2 ? 1 : n * factorial(n - 1)
end

puts factorial(3)
