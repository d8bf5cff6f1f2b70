# Searches a long text for alternatives that are seldom there.
seed = 42
dna = Array.new(200_000) { "acgt"[(seed = (seed * 1103515245 + 12345) % 2**31) >> 16 & 3] }.join
patterns = [/agggtaaa|tttaccct/, /[cgt]gggtaaa|tttaccc[acg]/, /ag[act]gtaaa|tttac[agt]ct/i, /gattaca+t/, /(a{3,})c+\1/]
sum = 0
18.times { patterns.each { |pattern| sum += dna.scan(pattern).size } }
puts sum
