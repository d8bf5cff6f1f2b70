# Jump to "Refinement": the same call finds another method once the caller's CREF has Loud.
module Loud
  refine String do
    def reverse = upcase
  end
end

puts "abc".reverse
using Loud
puts "abc".reverse
