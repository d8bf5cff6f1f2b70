# A built-in that is declared a leaf is called with no frames.
def subject(text) = text.upcase
200.times { method(:subject).call("a") }
