object = Object.new
names = Array.new(30_000) { :"@a#{it}" }
names.each { object.instance_variable_set(it, 1) }
p(names.sum { object.remove_instance_variable(it) })
