# Counts words, and then shows the instructions that did the counting.
def count(text) = text.downcase.scan(/\w+/).tally

count("The machine runs the code; the code is the machine's own.")
  .sort_by { |word, times| [-times, word] }
  .first(3)
  .each { |word, times| puts format("%-8s %s", word, "*" * times) }

puts "", RubyVM::InstructionSequence.disasm(method(:count))
