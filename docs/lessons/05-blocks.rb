# Jump to an "Outer variable": the hop along the EP chain passes over the frame of each.
def total(numbers)
  sum = 0
  numbers.each { |n| sum += n }
  sum
end

puts total([3, 4])
