# A FIFO with no writer stays at its end, however often it is read.
require_relative "scratch"

in_scratch do
  File.mkfifo("fifo")
  writer = Thread.new { File.write("fifo", "a\nb") }
  File.open("fifo") { p it.gets, it.gets, it.gets, it.read, it.eof? }
  writer.join
end
