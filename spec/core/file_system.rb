require_relative "scratch"

in_scratch do |root|
  %w[x x/y .h].each { Dir.mkdir(_1) }
  %w[x/b.rb x/a.py x/y/c.rb .h/d.rb z.py a.rb .e].each { File.write(_1, _1) }
  File.symlink("x", "l")
  %w[* **/ **/* **/*.{rb,py} *.{rb,py} */{b,a}* .* **/.* x//* */ l/* **/{x/y,x}/*.rb x/../*.rb].each do |pattern|
    p [pattern, Dir.glob(pattern), Dir.glob(pattern, File::FNM_DOTMATCH), Dir.glob(pattern, base: "x")]
  end
  p Dir.children("x").sort, Dir.entries("x/y").sort, Dir.empty?("x"), Dir.open("x") { _1.each_child.count }

  File.chmod(0o640, "a.rb")
  File.utime(Time.at(1), Time.at(2, 500, :millisecond), "a.rb")
  stat = File.stat("a.rb")
  p stat.mode.to_s(8), stat.size, stat.mtime, stat.ftype, stat.world_readable?, File.lstat("l").ftype
  p File.symlink?("l"), File.directory?("l"), File.identical?("l", "x"), File.size?("none"), test(?f, "a.rb")
  p File.readlink("l"), File.realpath("l/y/../b.rb").delete_prefix(root), File.realdirpath("l/new").delete_prefix(root)
  File.open("a.rb") { |a| File.open("a.rb") { |b| p a.flock(File::LOCK_EX), b.flock(File::LOCK_EX | File::LOCK_NB) } }

  File.mkfifo("fifo")
  writer = Thread.new { File.write("fifo", "through") }
  p File.read("fifo"), writer.value

  File.symlink("loop", "loop")
  show { File.realpath("loop") }
  show { File.stat("none") }
  show { File.rename("none", "other") }
  show { File.link("a.rb", "z.py") }
  show { Dir.mkdir("x") }
  show { Dir.rmdir("x") }
  show { Dir.chdir("none") {} }
  show { Dir.children("none") }
  p File.delete("a.rb", "z.py")
end

p Errno::ENOENT.new, Errno::ENOENT.new("path", "call"), SystemCallError.new("why", 2).class, Errno::EPERM.new.errno
p Errno::EAGAIN == Errno::EWOULDBLOCK, SystemCallError === Errno::EIO.new, Errno::EIO === Errno::EPERM.new
