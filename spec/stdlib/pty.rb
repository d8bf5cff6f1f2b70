require "expect"
require "io/console"
require "pty"
def attempt = p((yield rescue $!))

PTY.spawn({ "WHO" => "you" }, "sh", "-c", 'printf "name? "; read name; test -t 0 && echo "$WHO are $name" >/dev/tty; exit 3') do |input, output, pid|
  p [input.class, output.class, input.tty?], input.expect("? ")
  output.puts "ann"
  p input.expect(/(\w+) are (\w+)\r\n/)
  sleep 0.005 until (status = PTY.check(pid))
  p status.exitstatus
end
input, output, pid = PTY.spawn("true")
attempt { sleep 0.005 until PTY.check(pid, true) rescue raise $!.class, $!.message.sub(pid.to_s, "PID") }
attempt { PTY.spawn("no-such-program") rescue $!.class }

PTY.open do |master, slave|
  p [master.class, slave.class, slave.ttyname == slave.path, master.sync, slave.echo?, slave.noecho(&:echo?)]
  slave.winsize = [30, 100]
  p master.winsize
  attempt { slave.winsize = [1] }
  attempt { slave.raw(intr: 1) {} }
  attempt { slave.erase_line(3) }

  p slave.getch(min: 0, time: 0.1)
  p slave.raw { master << "ab"; [it.getch, it.getc] }
  slave.raw { master << "typed"; it.wait_readable; p it.iflush.wait_readable(0) }

  reply = Thread.new { master.gets(": ").tap { Thread.pass while slave.echo?; master.puts "secret" } }
  p slave.getpass("Password: "), reply.value, master.gets
  reply = Thread.new { master.gets("n").tap { master << "\e[5;9R" } }
  p slave.cursor, reply.value
  slave.goto(1, 2).cursor_left(-3).clear_screen.print("|")
  p master.gets("|"), master.expect("never", 0.01)
end
