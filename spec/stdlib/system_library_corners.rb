%w[etc fcntl logger monitor pathname stringio tempfile timeout tmpdir].each { require it }
def attempt = p((yield rescue $!))

Dir.mktmpdir do |dir|
  attempt { Tempfile.create(nil, dir) }
  attempt { Tempfile.new("a", dir).then { [it.dup.tap(&:unlink).path, it.path.nil?] } }
  attempt { File.open("#{dir}/x", "w", xml: :attr) { it << "<" << ">" } && File.read("#{dir}/x") }
  log = Logger.new("#{dir}/log", 3, 90)
  5.times { log.info("x") }
  p Dir.glob("log*", base: dir)
end
attempt { Logger.new(nil, bogus: 1) }
noon = Time.new(2019, 7, 18, 12)
p %w[daily weekly monthly].map { [Logger::Period.next_rotate_time(noon, it), Logger::Period.previous_period_end(noon, it)] }
attempt { Object.new.extend(MonitorMixin).send(:mon_initialize) }
attempt { Timeout.timeout("1") {} rescue $!.class }
attempt { StringIO.new.freeze.write("a") rescue $!.class }
attempt { StringIO.new("a").gets(bogus: 1) }
attempt { StringIO.new(+"", "w:utf-16be").tap { it << "a" }.string }
attempt { Etc.sysconf(-1) }
p Etc.sysconf(Etc::SC_PAGESIZE) % 4096, Etc.sysconf(Etc::SC_CLK_TCK), Fcntl::VERSION
