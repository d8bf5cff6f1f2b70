# What ri, and so irb's completion, asks of every gem.
specs = Gem::Specification.to_a
p specs.any?
p specs.all? { it.doc_dir == File.join(it.base_dir, "doc", it.full_name) }
