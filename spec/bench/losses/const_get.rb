p 5_000_000.times.count { Object.const_get(:String) }
