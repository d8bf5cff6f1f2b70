# Keywords and defaults are bound while compiling, and constants fold away.
LIMIT = 10
def scaled(n, by: 2, plus: LIMIT) = n * by + plus
def subject(n) = scaled(n, by: 3)
200.times { method(:subject).call(it) }
