require "json"
text = JSON.generate((1..200).map { |i| { id: i, name: "item #{i}", tags: %w[a b c], price: i * 1.5 } })
p 3000.times.sum { JSON.parse(text).size }
