require "logger"
require "tmpdir"

log = Logger.new($stdout, level: :info, progname: "app", formatter: ->(level, _, name, text) { "#{level} #{name} #{text.inspect}\n" })
log.debug { raise "not evaluated" }
log.info("one")
log.warn("db") { "two" }
log.error(nil)
log.add(9, "three")
log.with_level(:debug) { log.debug("four") }
log << "raw\n"
p log.level, log.info?, log.debug?, Logger.new(nil).info("nowhere"), (Logger.new(nil, level: :loud) rescue $!.message)
line = Logger::Formatter.new.call("INFO", Time.utc(2020, 1, 2, 3, 4, 5), "app", RuntimeError.new("bad"))
print line.sub(/#\d+/, "#")

Dir.mktmpdir do |root|
  rotating = Logger.new("#{root}/app.log", 3, 100, formatter: ->(*, text) { "#{text}\n" }, skip_header: true)
  12.times { rotating.info(it.to_s.ljust(40, ".")) }
  rotating.close
  Dir.children(root).sort.each { |name| p [name, File.readlines("#{root}/#{name}").map(&:to_i)] }

  File.write("#{root}/daily.log", "old\n")
  File.utime(Time.new(2020, 1, 2, 12), Time.new(2020, 1, 2, 12), "#{root}/daily.log")
  Logger.new("#{root}/daily.log", "daily").tap { it.info("new") }.close
  p Dir.glob("daily*", base: root).map { it.tr("0-9", "9") }
end
