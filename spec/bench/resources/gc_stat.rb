# Rails reads this twice for each event that it instruments.
p(500_000.times.count { GC.stat(:total_allocated_objects).positive? })
