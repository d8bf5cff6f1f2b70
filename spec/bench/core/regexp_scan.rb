# Cuts prose into words, pairs and sentences.
text = "It was the best of times; rate=12, depth=7. Nobody knew why it's so! Was it well-known? " * 300
sum = 0
150.times do
  sum += text.scan(/\w+/).size + text.scan(/(\w+)=(\d+)/).size
  sum += text.split(/(?<=[.!?])\s+/).size + text.split(/[\s,;]+/).size
end
puts sum
