pid = spawn("sleep", "30")
Process.kill(:STOP, pid)
status = Process.wait2(pid, Process::WUNTRACED)[1]
p status.stopped?, Signal.signame(status.stopsig), status.signaled?, status.to_s.gsub(/\d+/, "N")
Process.kill(:KILL, pid)
p Process.wait2(pid)[1].then { [it.stopped?, it.stopsig] }
