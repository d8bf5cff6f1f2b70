require_relative "sqlite3_support"

db = SQLite3::Database.new
values = [nil, 1, -2**63, 2**63, 1.5, "", "é\0x", "é".encode("ISO-8859-1"), "é".encode("UTF-16LE"), "".b, "\xff".b, SQLite3::Blob.new("b")]
values.each do |value|
  row = db.run("select ?1, typeof(?1)", value).first
  p [*row, row.frozen?, row[0].frozen?, (row[0].encoding if row[0].is_a?(String))]
end
p failure { db.run("select ?", :symbol) }, failure { db.run("select 1", 1) }

db.batch("create table t(id integer primary key, name Text unique); insert into t(name) values ('a'), (null); -- the end")
p db.changes, db.total_changes, db.last_insert_row_id, db.transaction_active?
p db.batch("select * from t; select 1.5"), db.batch("select * from t", hashes: true)
p failure { db.run("insert into t(name) values ('a')") }
db.extended_result_codes = true
p failure { db.run("insert into t(name) values ('a')") }, failure { db.batch("select 1; nonsense") }
begin
  db.run("select id, missing from t")
rescue SQLite3::SQLException => e
  p e.message, e.sql, e.sql_offset, db.errcode, db.errmsg
end

s = SQLite3::Statement.new(db, "select id, name as é from t where id = :id or id = @other or id = ?; select 2")
p s.rest, s.sql, s.column_count, s.bind_parameter_count, s.named_params
p (0..2).map { [s.column_name(it), s.column_decltype(it)] }, s.database_name(0)
s.bind_param(:id, 1)
p s.expanded_sql, s.step, s.done?, s.step, s.done?, s.reset!.step, s.reset!.clear_bindings!.step
p failure { s.bind_param("nothing", 1) }, s.send(:stat_for, :runs), s.send(:stats_as_hash).keys, failure { s.send(:stat_for, :x) }
p SQLite3::Statement.new(db, " -- nothing").closed?

puts "the defaults of an ordinary build"
p db.run("pragma foreign_keys"), db.run("pragma trusted_schema"), db.run('select "text"')
db.send(:disable_quirk_mode)
p failure { db.run('select "text"') }.first
db.batch("create virtual table notes using fts5(body); insert into notes values ('pure go'), ('plain c')")
db.batch("create virtual table boxes using rtree(id, low, high); insert into boxes values (1, 0, 5), (2, 6, 9)")
p db.run("select body from notes where notes match 'go'"), db.run("select id from boxes where low > 5"), db.run("select '[1, 2]' ->> 1")

puts "complete?"
["", ";", "select 1", "select 1; -- x", "select ';", "select [;]", "select 1; /*", "select 1; select 2",
 "create temp trigger t after insert on x begin select 1;", "CREATE TRIGGER t after insert on x begin select 1; End ;",
 "explain create trigger t begin select case 1 when 1 then 2 end;"].each { p [it, db.complete?(it)] }

puts "a statement outlives the closing of its database"
s = SQLite3::Statement.new(db, "select id from t")
db.close
p db.closed?, failure { db.changes }, s.step, s.close.closed?, failure { s.step }
