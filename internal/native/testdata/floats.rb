# Floats stay in float registers, and Math.sqrt is one instruction.
def subject(x, y) = Math.sqrt(x * x + y * y)
200.times { method(:subject).call(it + 0.5, 2.0) }
