# Measures, slices, maps and transcodes text that is not ASCII.
words = %w[héllo wörld 日本語 straße ÉCOLE Привет naïve 😀smile].cycle.first(400)
text = words.join(" ")
sum = 0
700.times do |round|
  words.each { |w| sum += w.size + w[1..].bytesize + w.upcase.bytesize + w.reverse.ord }
  sum += text[round, 20].bytesize + text.index("語", round) + text.codepoints.size
  sum += text.encode("UTF-16LE").encode("UTF-8").inspect.size
end
puts sum
