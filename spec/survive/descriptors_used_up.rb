Process.setrlimit(:NOFILE, 64)
files = []
begin
  loop { files << File.open(File::NULL) }
rescue Errno::EMFILE => e
  p e.class
end
p sleep(0.01), Thread.new { 1 }.value
