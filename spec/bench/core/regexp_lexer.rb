# Tokenises source code with one anchored alternation and named groups.
source = %(def area(w, h) # size\n  return w * h + 3.25 if w >= 10 && name == "box"\nend\n) * 100
token = /\G(?:(?<space>\s+|#.*)|(?<word>[a-z_]\w*)|(?<number>\d+(?:\.\d+)?)|(?<string>"(?:[^"\\]|\\.)*")|(?<mark>[<>=]=|&&|.))/
sum = 0
120.times do
  position = 0
  while (match = token.match(source, position))
    position = match.end(0)
    sum += match[:word] ? 2 : 1
  end
end
puts sum
