require_relative "scratch"

["", *%w[a a/ / /a //a//b// . .. ./a a/. a/../.. /.. a.b a.b/]].each do |name|
  path = Pathname(name)
  puts [path.inspect, path.cleanpath, path.cleanpath(true), path.parent, path.sub_ext(".z"), path.root?, *path.ascend].join(" ")
  puts %w[b .. ../b ./b/ . /c b//c].map { path + _1 }.join(" ")
end
p Pathname("a").join("b", "/c", "d"), Pathname("/a/b").relative_path_from("/a/c/d"), %w[a.b a/b a].map { Pathname(_1) }.sort
show { Pathname("a").relative_path_from("/b") }
show { Pathname.new(1) }
p Pathname("a").hash == "a".hash

in_scratch do
  dir = Pathname("x/y").mkpath
  (dir / "f.txt").write("text")
  p dir.children, dir.parent.glob("**/*"), dir.children[0].read, dir.children[0].split, dir.empty?
  dir.children.each(&:unlink)
  p dir.unlink, dir.exist?
end
