# String.new in a hot loop, also when it must convert or raise.
word = Class.new { def to_str = "word" }.new
def copy(source) = String.new(source)
source = +"é"
copies = Array.new(5000) { copy(source) << "!" }
p copies.uniq, source, copy("\xff".b).encoding, copy(word), (copy(1) rescue $!)
