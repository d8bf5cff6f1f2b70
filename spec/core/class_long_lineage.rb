line = 150.times.inject([Object]) { |classes, _| classes << Class.new(classes.last) }
branches = [100, 101, 101, 149].map { |at| Class.new(Class.new(line[at])) }
p branches.map { |branch| line.count { branch.new.is_a?(it) } }
p branches.map { |branch| branches.map { branch.new.is_a?(it.superclass) } }
p line.all? { line.last <= it }, branches.any? { line.last <= it.superclass }
