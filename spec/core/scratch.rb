# Shared by the programs that need files.

# Runs the block in a new, empty directory, and removes that afterwards.
def in_scratch
  root = File.join(File.realpath(ENV.fetch("TMPDIR", "/tmp")), "garv-spec-#{$$}")
  Dir.mkdir(root)
  Dir.chdir(root) { yield root }
ensure
  system("rm", "-rf", root)
end

def show
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message}"
end
