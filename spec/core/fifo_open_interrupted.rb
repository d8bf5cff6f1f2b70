# needs Linux: an open of a FIFO waits for the writer.
# An open of a FIFO that was interrupted must not pair with the next peer.
require "timeout"
require "tmpdir"
Dir.mktmpdir do |dir|
  File.mkfifo(path = "#{dir}/fifo")
  [-> { File.read(path) }, -> { File.write(path, "stale") }].each do |attempt|
    p((Timeout.timeout(0.02) { attempt.call } rescue $!.class))
    writer = Thread.new { File.write(path, "hello") }
    Thread.pass until writer.stop?
    p File.read(path), writer.value
  end

  # Each open returns as soon as the peer has opened, before any data.
  File.mkfifo(back = "#{dir}/back")
  server = Thread.new { File.open(path) { |input| File.open(back, "w") { it << input.gets.upcase } } }
  File.open(path, "w") { |output| File.open(back) { |input| output.puts "hi"; output.flush; p input.read } }
  server.join
  writer = Thread.new { File.open(path, "w").close }
  p File.read(path)
  writer.join
end
