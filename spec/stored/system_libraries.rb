require_relative "fixture"
%w[etc logger pathname timeout zlib].each { require it }

objects = fixture do
  formatter = Logger::Formatter.new.tap { it.datetime_format = "%Y" }
  primed = Zlib::Deflate.new.tap { it.set_dictionary("abc") }
  [Logger.new(nil, level: :warn, progname: "app", formatter:), Pathname("a/b.rb"), Timeout::Error.new("late"),
   Etc::Passwd.new("ann", "x", 1, 2, "", "/home/ann", "/bin/sh"), Etc::Group.new("staff", "x", 2, ["ann"]), Zlib::GzipFile::CRCError.new("bad"),
   Zlib::Deflate.new(9, 31), primed, Zlib::Inflate.new(47), Zlib::Inflate.new.tap { it.add_dictionary("abc") }]
end
logger, path, late, user, group, error, gzip, primed, any, keyed = objects
p logger.level, logger.progname, logger.with_level(:debug) { logger.debug? }, logger.error("lost")
p logger.formatter.call("INFO", Time.utc(2000), "app", "hi").sub(/#\d+/, "")
p path.sub_ext(".c"), late, user.dir, group.mem, error, error.input
p any.inflate(gzip.deflate("hello", Zlib::FINISH)), keyed.inflate(primed.deflate("abcabc", Zlib::FINISH)), gzip.total_in
