# A seed gives the same numbers as in CRuby.
def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

[0, 42, -42, 2**32 + 5, 2**64, 10**30].each do |seed|
  r = Random.new(seed)
  p [r.rand, r.rand(6), r.rand(2**40), r.rand(10**30), r.rand(2.5), r.rand(-3..3), r.rand(1.0..2.0), r.bytes(5), (1..6).to_a.shuffle(random: r)]
  p r.dup == r, r.dup.rand == r.rand
end
srand(7)
p rand, rand(-10), rand(1...1), Random.random_number(0), Random.seed, srand(1)
show { Random.rand(0) }
show { Random.rand(3..1) }
show { Random.bytes(-1) }
