# Arithmetic stays unboxed: one test of each argument, and no call.
def subject(a, b) = a * b + (a >> 1) - b % 8
200.times { method(:subject).call(it, 3) }
