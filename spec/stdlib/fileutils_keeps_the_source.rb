# No way of naming a file twice lets a command delete the only copy.
require "fileutils"
require "tmpdir"
include FileUtils

def attempt
  Dir.mktmpdir do |dir|
    Dir.chdir(dir) do
      mkdir %w[d e]
      File.write("d/f", "precious")
      ln_s "d/f", "link"
      ln_s "d", "alias"
      outcome = (yield && nil rescue $!.class)
      p [outcome, File.read("d/f"), Dir.glob("**/*").map { File.symlink?(it) ? "#{it} -> #{File.readlink(it)}" : it }]
    end
  end
end

%i[cp_r cp_lr].product([%w[d/f d], %w[d/f alias], %w[link d/f], %w[d/f link], %w[d .], %w[d/. alias]]) do |command, (from, to)|
  attempt { send(command, from, to, remove_destination: true) }
end
attempt { 2.times { cp_lr "d", "e", remove_destination: true } }
attempt { mv "link", "d/f" }
attempt { install "d/f", "alias" }
attempt { ln_sr %w[link d/f], "e" }
attempt { ln_s %w[d e], "n", target_directory: false }
attempt { FileUtils::DryRun.remove_entry("d") }
attempt { FileUtils::Entry_.new("d").postorder_traverse { p [it.path, it.rel, it.file?] } && nil }
