require "rbconfig"
require "tmpdir"
require_relative "sqlite3_support"

def child(code, &) = IO.popen([RbConfig.ruby, "-r", "#{__dir__}/sqlite3_support", "-e", code], "r+", &)

Dir.mktmpdir do |directory|
  Dir.chdir(directory) do
    %w[delete wal].each do |mode|
      name = "#{mode}.db"
      db = SQLite3::Database.new(name)
      File.chmod(0o600, name)
      p db.batch("pragma journal_mode = #{mode}; create table t(x); begin; insert into t values (1)")
      p Dir["#{mode}*"].map { [it, File.stat(it).mode.to_s(8)] }

      puts "connections lock each other out, whoever closes the file"
      other = SQLite3::Database.new(name)
      other.busy_handler { |count| p(count) < 1 }
      p other.run("select * from t"), failure { other.run("insert into t values (2)") }
      other.close
      db.run("commit")

      puts "a killed writer leaves what it had committed, and no more"
      child(<<~RUBY) do |writer|
        db = SQLite3::Database.new(#{name.dump})
        db.batch("pragma cache_size = 1; insert into t values (2); begin; insert into t values (zeroblob(500000))")
        puts "writing"
        $stdout.flush
        gets
      RUBY
        writer.gets
        db.busy_timeout = 5
        p failure { db.run("insert into t values (3)") }
        Process.kill(:KILL, writer.pid)
      end
      p db.run("select * from t"), db.run("pragma integrity_check")

      puts "backup"
      copy = SQLite3::Database.new
      backup = SQLite3::Backup.new(copy, "main", db, "main")
      p backup.step(1), backup.remaining == backup.pagecount - 1, backup.step(-1), backup.remaining, backup.finish, copy.run("select * from t")
      p failure { backup.step(1) }, failure { SQLite3::Backup.new(copy, "main", db, "other") }
      db.close
      p Dir["#{mode}*"]
    end

    puts "the end of a program closes its databases"
    child('$db = SQLite3::Database.new("wal.db"); $db.run("insert into t values (4)"); $s = SQLite3::Statement.new($db, "select 1")', &:read)
    p Dir["wal*"]

    File.symlink("wal.db", "link")
    File.write("text", "not a database" * 20)
    p File.basename(SQLite3::Database.new("link").send(:db_filename, "main"))
    p failure { SQLite3::Database.new("missing/x.db") }, failure { SQLite3::Database.new("text").run("pragma user_version") }
    p failure { SQLite3::Database.new("delete.db", 1).run("delete from t") }

    puts "a database in memory can be shared by name"
    first, second = Array.new(2) { SQLite3::Database.new("file:one?mode=memory&cache=shared", 0x46) }
    first.batch("create table t(x); insert into t values (5)")
    p second.run("select * from t")
    [first, second].each(&:close)
    p SQLite3::Database.new("file:one?mode=memory&cache=shared", 0x46).run("select * from sqlite_master")
  end
end
