%w[open3 shellwords timeout etc fcntl io/nonblock io/console benchmark].each { require it }

def attempt
  p yield
rescue StandardError => e
  p [e.class, e.message]
end

out, err, status = Open3.capture3({ "WORD" => "hi" }, "sh", "-c", "cat; echo $WORD >&2; exit 3", stdin_data: "x" * 200_000)
p out.size, err, status.exitstatus
p Open3.capture2e("echo a; echo b >&2").first, Open3.capture2("pwd", chdir: "/").first
p(Open3.popen2("tr a-z A-Z") { |i, o, t| i.puts "up"; i.close; [o.read, t.value.success?] })
p(Open3.pipeline_rw("sort", %w[head -1]) { |i, o, ts| i.puts "b", "a"; i.close; [o.read, ts.size] })
p Open3.pipeline("true", "false").map(&:exitstatus)
attempt { Open3.capture2("no-such-command-here") }

[%(a 'b c' "d \\"e\\" \\x" f\\ g), %(a'b'"c" '' ""), "a\\\nb", "a\\", %(a "b), " ", "a\0"].each { |line| attempt { line.shellsplit } }
p ["a b", "", "it's", "é", "x\ny", "a=b~", 1].shelljoin

attempt { Timeout.timeout(0.01) { sleep } }
attempt { Timeout.timeout(0.01) { begin; loop {}; rescue StandardError; :swallowed; end } }
attempt { Timeout.timeout(0.01, IOError, "slow") { Queue.new.pop } }
attempt { Timeout.timeout(0.01, IOError) { Timeout.timeout(5) { sleep } } }
p Timeout.timeout(5) { it }, Timeout.timeout(nil) { :free }

lock = Monitor.new
ready = lock.new_cond
items = []
taker = Thread.new { lock.synchronize { lock.synchronize { ready.wait_while { items.empty? } && 0 }; items.pop } }
lock.synchronize { items << 1; ready.signal }
p taker.value, lock.mon_locked?, lock.synchronize { ready.wait(0.001) }
attempt { lock.exit }

p Etc.getpwuid(0).name, Etc.getgrgid(0).gid, Etc.nprocessors.positive?, Etc.uname.keys
reader, = IO.pipe
p reader.nonblock(false) { reader.nonblock? }, reader.fcntl(Fcntl::F_GETFD) == Fcntl::FD_CLOEXEC
p((reader.winsize rescue $!.class), (reader.noecho {} rescue $!.class))
times = Benchmark::Tms.new(1.0, 2.0, 0.5, 0.25, 4.0, "job")
puts times, times * 2, times.format("%n %.1u %.2t %.1r %s", "more"), (times + times).to_a.inspect
