require_relative "sqlite3_support"

db = SQLite3::Database.new
db.batch("create table t(n, word); insert into t values (1, 'bb'), (2, 'a'), (2, 'ccc')")

db.define_function("same") { |x| x }
db.define_function("nested") { |n| db.run("select count(*) from t where n = ?", n)[0][0] }
db.define_function("refuse") { |x| raise IndexError, "no #{x}" }
db.define_function("odd") { |_| Object.new }
p db.run("select same(null), same(1), same(0.5), same('é'), same(x'ff')"), db.run("select nested(n) from t")
p failure { db.run("select refuse(n) from t") }, failure { db.run("select odd(1)") }, failure { db.run("select same(1, 2)") }
p failure { db.run("insert into t select refuse(n), word from t") }, db.run("select count(*) from t")

joined = Class.new do
  def self.arity = 1
  def step(word) = word == "!" ? raise(IndexError, "in step") : (@words = "#{@words}#{word}")
  def finalize = @words || "none"
end
db.send(:define_aggregator2, joined, "joined")
p db.run("select n, joined(word) from t group by n"), db.run("select joined(word) from t where 0"), failure { db.run("select joined('!')") }

by_length = Object.new
def by_length.compare(a, b) = b.size <=> a.size
db.collation("length", by_length)
p db.run("select word from t order by word collate length")
db.collation("length", nil)
p failure { db.run("select word from t order by word collate length") }

db.trace { p it }
db.run("select ?, ?", 1, "it's")
db.trace(nil)

db.authorizer = ->(action, table, column, *) { action != 20 || (column == "word" ? nil : table == "t") }
p db.run("select * from t limit 1"), failure { db.run("select name from sqlite_master") }
db.authorizer = nil

db.define_function("stop") { |x| db.interrupt && x }
p failure { db.run("select stop(n) from t") }, db.run("select 1")
