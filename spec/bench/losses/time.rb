start = Time.now
p 2_000_000.times.count { Time.now + 60 > start }
