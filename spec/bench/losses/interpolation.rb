p 3_000_000.times.sum { |i| "row #{i} of #{:table}".size }
