require "fileutils"
require "find"
require "pathname"
require "tempfile"
require "tmpdir"

def attempt
  p yield
rescue SystemCallError, ArgumentError => e
  p e.class
end

def mode(path) = format("%o", File.stat(path).mode & 0o7777)

File.umask(0o022)
Dir.mktmpdir do |root|
  FileUtils.cd(root) do
    attempt { FileUtils.mkdir_p(%w[a/b/c d/], verbose: true) }
    attempt { FileUtils.mkdir("e", mode: 0o700, verbose: true) }
    attempt { FileUtils.touch(%w[a/x a/b/y], verbose: true) }
    File.write("a/x", "text")
    attempt { FileUtils.cp("a/x", "d", verbose: true) }
    attempt { FileUtils.cp(%w[a/x a/b/y], "e", preserve: true, verbose: true) }
    attempt { FileUtils.cp("a/x", "a/x") }
    attempt { FileUtils.cp("none", "d") }
    attempt { FileUtils.ln_s("x", "a/link", verbose: true) }
    attempt { FileUtils.ln_sf("b", "a/link", verbose: true) }
    attempt { FileUtils.ln("a/x", "hard", verbose: true) }
    attempt { FileUtils.cp_r("a", "copy", verbose: true) }
    attempt { FileUtils.cp_r("a/.", "d") }
    attempt { FileUtils.mv("copy/x", "moved", verbose: true) }
    attempt { FileUtils.mv("none", "moved", force: true) }
    attempt { FileUtils.install("moved", "bin/tool", mode: 0o755, verbose: true) }
    p mode("bin/tool"), mode("e")
    ["u=rw,go=", "a+X", "+x", "g=u", "o-x,u+s", 0o640].each { FileUtils.chmod(it, "moved", verbose: true); p mode("moved") }
    attempt { FileUtils.chmod("z+x", "moved") }
    p FileUtils.identical?("moved", "hard"), FileUtils.uptodate?("none", []), FileUtils.uptodate?("hard", ["none"])
    attempt { FileUtils.rm("none") }
    attempt { FileUtils.rm_f("none", verbose: true) }
    attempt { FileUtils::DryRun.rm_rf("a") }
    attempt { FileUtils::Verbose.rm_r("e") }
    attempt { FileUtils.rmdir("a/b/c", parents: true) }
    p Find.find(".").to_a
    p Pathname(".").find.select { it.basename.to_s == "b" ? Find.prune : it.file? }
    File.symlink("../a", "d/out")
    Pathname("d").rmtree
    p File.exist?("a/x"), File.exist?("d")

    file = Tempfile.new(%w[note .txt], ".")
    file.write("hello")
    p file.size, File.extname(file.path), mode(file.path), file.close, file.open.read, file.close!, file.path
    p Tempfile.create("x", ".") { |f| f.class }, Dir.glob("{x,note}*"), Tempfile.create(anonymous: true) { |f| f.write("a") }
  end
end
p FileUtils.commands.sort, FileUtils.options_of(:rm), FileUtils.have_option?(:cp, :preserve)
