# Writing a file line by line, and reading it back in several ways.
path = File.join(ENV.fetch("TMPDIR", "/tmp"), "garv-bench-#{$$}")
File.open(path, "w") { |f| 1_000_000.times { |i| f.puts "line number #{i} of the file" } }
total = File.foreach(path).count + File.readlines(path, chomp: true).size + File.read(path).size
File.open(path) { |f| total += $_.size while f.gets }
File.open(path) { |f| 2_000_000.times { total += f.getbyte } }
20_000.times { total += File.size(path) if File.exist?(path) }
File.delete(path)
puts total
