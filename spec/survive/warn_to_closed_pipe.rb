# A warning that cannot be written is dropped, but only on the process's own standard error.
reader, writer = IO.pipe
reader.close
$stderr.reopen(writer)
p warn("lost")
$stderr = writer
begin
  warn "lost"
rescue Errno::EPIPE => e
  p e.class
end
