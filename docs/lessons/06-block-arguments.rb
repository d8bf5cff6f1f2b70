# Jump to each "&block": a Symbol, a Proc and any object with to_proc can become the block.
class Twice
  def to_proc = proc { |word| word * 2 }
end

shout = ->(word) { word + "!" }
p %w[a b].map(&:upcase)
p %w[a b].map(&shout)
p %w[a b].map(&Twice.new)
