# With -i, what is printed after a file has been read still belongs in a file.
require "tmpdir"
Dir.mktmpdir do |dir|
  paths = %w[a b].map { File.join(dir, it) }
  ["print ARGF.read.upcase", "puts ARGF.readlines.reverse", "lines = []; lines << $_ while gets; puts lines.sort.reverse",
   "print $_.upcase while gets; puts 'footer'", "print ARGF.each_char.to_a.reverse.join", "print ARGF.read(3); print ARGF.read(99)",
   "gets; ARGF.skip; print 'x'", "print ARGF.read; $stdout.close"].each do |program|
    paths.zip(%W[a\nb\n c\n]) { |path, text| File.write(path, text) }
    shown = IO.popen([RbConfig.ruby, "--disable-gems", "-i", "-e", program, *paths], &:read)
    p [program, paths.map { File.read(it) }, shown, $?.exitstatus, Dir.children(dir).size]
  end
end
