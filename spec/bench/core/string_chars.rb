# Walks strings by character, by index and by byte.
text = "the quick brown fox jumps over the lazy dog " * 50
sum = 0
700.times do
  text.each_char { |c| sum += 1 if c == "o" }
  i = 0
  while i < text.size
    sum += text[i].ord + text.getbyte(i)
    i += 1
  end
  text.each_byte { |b| sum ^= b }
  sum += text.chars.size + text.reverse.squeeze.delete("aeiou").size
end
puts sum
