# Step through the calls: each keyword finds its slot by name, and a hidden local says which were left out.
def greet(name:, marks: 1, width: name.size + 2)
  name.center(width) + "!" * marks
end

puts greet(name: "Ada")
puts greet(width: 7, name: "Bo", marks: 3)
