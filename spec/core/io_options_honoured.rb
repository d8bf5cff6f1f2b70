require "stringio"
require "tmpdir"
def attempt = p((yield rescue $!.class))
Dir.mktmpdir do |dir|
  path = "#{dir}/f"
  attempt { File.write(path, "café", encoding: "us-ascii", fallback: { "é" => "e" }) && File.read(path) }
  attempt { File.open(path, "w:us-ascii", fallback: ->(char) { "U+#{char.ord}" }) { it.puts "é" } && File.read(path) }
  attempt { File.open(path) { it.advise(:sequential, 0, 10) } }

  # Only an object with to_path stands for its file.
  File.open(path, "w") do |file|
    wrapper = Object.new
    wrapper.define_singleton_method(:to_io) { file }
    attempt { IO.copy_stream(StringIO.new("a"), wrapper) }
    wrapper.define_singleton_method(:write) { file.write(it.upcase) }
    attempt { IO.copy_stream(StringIO.new("a"), wrapper) }
  end
  p File.read(path)
end
