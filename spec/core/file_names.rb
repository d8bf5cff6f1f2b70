require_relative "scratch"

["", *%w[a a/ / // /a //a//b// . .. ./a a/. a/../.. /.. .a a.b a. .a.b a.b/ a..b]].each do |name|
  p [name, File.basename(name), File.basename(name, ".*"), File.dirname(name), File.dirname(name, 2),
     File.extname(name), File.expand_path(name, "/x/y")]
end
p File.join("a/", "/b", ["c", ["d/"]], ""), File.join, File.split("/a/b.c")
show { File.join("a", 1) }
show { File.expand_path("~no-such-user") }

flags = [0, File::FNM_PATHNAME, File::FNM_DOTMATCH | File::FNM_CASEFOLD, File::FNM_EXTGLOB | File::FNM_NOESCAPE]
%w[* *.rb **/*.rb ?/[a-c].* [^a]* {a,x}/* \\a*].each do |pattern|
  puts "#{pattern} " + flags.map { |flag|
    %w[a.rb .a a/b.rb x/.y/c.rb A.RB].map { File.fnmatch?(pattern, _1, flag) ? "y" : "n" }.join
  }.join(" ")
end
p File.fnmatch?("#{"*a" * 30}b", "a" * 1000)
