require_relative "scratch"

puts "before the child"
p system("echo from the child"), $?.success?, system("exit 3"), $?.exitstatus, system("no-such-command"), $?.exitstatus
p `echo $((1 + 2))`, IO.popen(["echo", "a; b"], &:read), IO.popen({"NAME" => "v"}, "echo $NAME", &:read)
p IO.popen("tr a-z A-Z", "r+") { |io| io.puts "both ways"; io.close_write; io.read }
p system("cd /"), system("exit")
show { `no-such-command` }
show { system("exit 2", exception: true) }
show { spawn("true", nonsense: 1) }
show { Process.wait }

in_scratch do
  Dir.mkdir("sub")
  Process.wait spawn("echo out; echo err >&2; basename $PWD; umask", out: "log", err: %i[child out], chdir: "sub", umask: 0o27)
  p File.read("log")
end

pid = spawn("sleep", "30")
p Process.wait(pid, Process::WNOHANG)
waiter = Thread.new { Process.wait(pid) rescue $! }
Thread.pass until waiter.status == "sleep"
p waiter.tap { _1.raise("enough") }.value
Process.kill(:KILL, pid)
p Process.wait2(pid)[1].then { [_1.signaled?, _1.termsig, _1.success?, _1.to_s.sub(/\d+/, "N")] }
p Process.detach(spawn("exit 4")).value.exitstatus, Process.times.members

p trap(:USR1) { |number| puts "trapped #{Signal.signame(number)}" }
Process.kill(:USR1, $$)
p trap(:USR1, "DEFAULT").class
%i[TERM INT].each { |name| show { Process.kill(name, $$); sleep 5 } }
show { trap(:NOSUCH) {} }
p SignalException.new("HUP"), Interrupt.new.signo
at_exit { puts "at_exit" }
trap(:EXIT) { puts "EXIT comes first" }
