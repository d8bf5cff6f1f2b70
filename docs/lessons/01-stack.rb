# Step with → and watch the value stack: operands go on, and an operator takes them off.
width = 6
area = width * (width + 1)
puts area
