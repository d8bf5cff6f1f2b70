# Checks short strings against anchored patterns with match?.
patterns = [/\A[\w.+-]+@[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]+\z/i, /\A\d{4}-\d\d-\d\d\z/,
            /\A\h{8}(?:-\h{4}){3}-\h{12}\z/, /\A[-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?\z/i]
inputs = ["first.last+tag@mail.example.org", "2024-03-12", "123e4567-e89b-12d3-a456-426614174000",
          "-12.5e10", "not an address@", "2024-3-12"]
count = 0
110_000.times do
  inputs.each { |input| patterns.each { |pattern| count += 1 if pattern.match?(input) } }
end
puts count
