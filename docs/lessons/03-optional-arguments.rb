# Jump to each "Optional arguments": the more arguments a call gives, the later the method starts.
def box(width = 4, height = width * 2)
  [width, height]
end

p box
p box(1)
p box(1, 5)
