# A program here uses objects that a release of garv dumped with Marshal. Its block makes the same objects afresh.
#
#   garv NAME.rb --dump RELEASE     with that release's garv: writes RELEASE/NAME.marshal
#   ruby NAME.rb --fresh            with CRuby: prints NAME.out
#   garv NAME.rb [RELEASE]          the test
def fixture
  path = "#{ARGV.grep_v(/\A--/).first || "0adea4a"}/#{File.basename($0, ".rb")}.marshal"
  return yield if ARGV.include?("--fresh")

  File.binwrite(path, Marshal.dump(yield)) if ARGV.include?("--dump")
  Marshal.load(File.binread(path))
end
