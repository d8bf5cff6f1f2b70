# What a program drops gives its descriptors back before any call runs out of them.
require "socket"
require "tmpdir"
Dir.mktmpdir do |dir|
  File.write(path = "#{dir}/a.rb", "1\n2\n")
  Process.setrlimit(:NOFILE, 64)
  {
    files: -> { File.open(path) }, written: -> { File.open("#{dir}/log", "a").write("x") }, pipes: -> { IO.pipe },
    directories: -> { Dir.open(dir) }, enumerators: -> { File.foreach(path).next }, sockets: -> { UNIXSocket.pair },
    globs: -> { File.open(path) && Dir.glob("*.rb", base: dir).fetch(0) }, loads: -> { File.open(path) && load(path) }
  }.each do |name, drop|
    150.times { drop.call }
    p name
  end
  p File.size("#{dir}/log")
end
