//go:build linux || darwin

// These tests are of what CRuby has no counterpart for. The others are programs in spec/ext.
package sqlite3_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/garv-vm/garv"
	_ "github.com/garv-vm/garv/ext/sqlite3"
)

const forever = "with recursive n(i) as (values (1) union all select i + 1 from n) "

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newVM returns a VM in which db is a database in memory.
func newVM(t *testing.T, options ...garv.Option) *garv.VM {
	vm := must(garv.New(options...))
	t.Cleanup(func() { vm.Close() })
	must(vm.Load(t.Context(), "../../spec/ext/sqlite3_support.rb"))
	must(vm.Eval(t.Context(), fmt.Sprintf("db = SQLite3::Database.new; FOREVER = %q", forever)))
	return vm
}

// expect checks the inspect of each source's value, or the class of its exception.
func expect(t *testing.T, vm *garv.VM, pairs ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for i := 0; i < len(pairs); i += 2 {
		var got string
		result, err := vm.Eval(ctx, "begin; ("+pairs[i]+").inspect; rescue Exception; $!.class.name; end")
		if err == nil {
			err = result.As(&got)
		}
		if err != nil || got != pairs[i+1] {
			t.Errorf("%s\ngave %s (%v), not %s", pairs[i], got, err, pairs[i+1])
		}
	}
}

func names(directory string) string {
	var found []string
	for _, entry := range must(os.ReadDir(directory)) {
		found = append(found, entry.Name())
	}
	return strings.Join(found, " ")
}

func TestWithNoGrantDatabasesAreInMemory(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("TMPDIR", directory)
	expect(t, newVM(t),
		fmt.Sprintf("path = %q; nil", directory+"/x.db"), "nil",
		`SQLite3::Database.new(path)`, "SecurityError",
		`db.run("attach ? as other", path)`, "SecurityError",
		`db.run("attach ? as other", "file:#{path}?vfs=unix")`, "SecurityError",
		`db.run("vacuum into ?", path)`, "SecurityError",
		`db.batch("pragma temp.cache_size = 1; create temp table t as #{FOREVER} select i, randomblob(999) from n limit 3000")`, "[]",
		`db.run("select count(*) from t")`, "[[3000]]",
		`copy = SQLite3::Database.new(""); SQLite3::Backup.new(copy, "main", db, "temp").step(-1); copy.run("select max(i) from t")`, "[[3000]]",
	)
	if left := names(directory); left != "" {
		t.Errorf("the script has made %s", left)
	}
}

func TestFilesStayUnderTheRoot(t *testing.T) {
	outer := t.TempDir()
	inner := filepath.Join(outer, "root")
	if err := errors.Join(os.Mkdir(inner, 0o777), os.Symlink("..", inner+"/up")); err != nil {
		t.Fatal(err)
	}
	root := must(os.OpenRoot(inner))
	defer root.Close()
	vm := newVM(t, garv.Root(root))
	expect(t, vm,
		`db = SQLite3::Database.new("../a.db"); db.batch("pragma journal_mode = wal; create table t(x); insert into t values (1)")`, `[["wal"]]`,
		`Dir["/a.db*"]`, `["/a.db", "/a.db-shm", "/a.db-wal"]`,
		`db.run("vacuum into '/../b.db'")`, "[]",
		`copy = SQLite3::Database.new("file:../../c.db?mode=rwc"); SQLite3::Backup.new(copy, "main", db, "main").step(-1)`, "101",
		`SQLite3::Database.new("up/c.db")`, "SQLite3::CantOpenException",
		`db.run("vacuum into 'up/c.db'")`, "SQLite3::CantOpenException",
		fmt.Sprintf(`db.run("attach ? as other", %q)`, "file:"+outer+"/d.db?vfs=unix"), "SQLite3::CantOpenException",
	)
	vm.Close()
	if got := names(outer) + ": " + names(inner); got != "root: a.db b.db c.db up" {
		t.Errorf("the files are %s", got)
	}
	expect(t, newVM(t, garv.FS(os.DirFS(inner))),
		`db = SQLite3::Database.new("b.db"); db.run("select * from t")`, "[[1]]",
		`db.run("delete from t")`, "SQLite3::ReadOnlyException",
		`SQLite3::Database.new("new.db")`, "SQLite3::CantOpenException",
		`SQLite3::Database.new("file:a.db?immutable=1").run("select * from t")`, "[[1]]",
	)
}

func TestALongQueryLetsThreadsRunAndCanBeStopped(t *testing.T) {
	vm := newVM(t)
	expect(t, vm,
		`started = Queue.new; db.define_function("start") { |x| started << x && x }; nil`, "nil",
		`endless = "#{FOREVER} select max(i) from n where i > 1 or start(1)"; nil`, "nil",
		`query = Thread.new { db.run(endless) }; started.pop; query.kill.join.status`, "false",
		`query = Thread.new { failure { db.run(endless) } }; started.pop; db.interrupt; query.value`, `[SQLite3::InterruptException, 9, "interrupted"]`,
		`require "timeout"; Timeout.timeout(0.01) { db.batch(endless) }`, "Timeout::Error",
		`db.statement_timeout = 1; begin; db.run(endless); ensure; db.statement_timeout = 0; end`, "SQLite3::InterruptException",
		`started.clear; query = Thread.new { db.run(endless) }; started.pop
		 second = Thread.new { db.run("select 2") }; Thread.pass until second.stop?
		 query.kill; second.value`, "[[2]]",
	)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := vm.Eval(ctx, "db.run(endless)"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the deadline gave %v", err)
	}
	expect(t, vm, `db.run("select 3")`, "[[3]]")
}

func TestWaitingForALockLetsThreadsRun(t *testing.T) {
	expect(t, newVM(t),
		`a, b = Array.new(2) { SQLite3::Database.new("file:/one?vfs=memdb") }
		 a.batch("create table t(x); begin; insert into t values (1)"); b.busy_timeout = 60_000
		 second = Thread.new { b.run("insert into t values (2)") }; Thread.pass until second.stop?
		 a.run("commit"); second.join; a.run("select * from t")`, "[[1], [2]]",
	)
}

func TestBudgetsHold(t *testing.T) {
	fill := `db.batch("create table t as #{FOREVER} select zeroblob(9999) from n")`
	fillTemporary := strings.Replace(fill, "table", "temp table", 1)
	for _, c := range []struct {
		limit  garv.Option
		source string
		want   error
	}{
		{garv.MaxSteps(2000), `db.run("#{FOREVER} select max(i) from n")`, garv.ErrSteps},
		{garv.MaxBytes(16 << 20), fill, garv.ErrBytes},
		{garv.MaxMemory(16 << 20), fill, garv.ErrMemory},
		{garv.MaxMemory(16 << 20), fillTemporary, garv.ErrMemory},
		{garv.MaxMemory(16 << 20), `all = []; 100.times { all << SQLite3::Database.new }`, garv.ErrMemory},
		{garv.MaxMemory(16 << 20), `Array.new(1000) { SQLite3::Database.new }`, garv.ErrMemory},
	} {
		if _, err := newVM(t, c.limit).Eval(t.Context(), c.source); !errors.Is(err, c.want) {
			t.Errorf("%s gave %v", c.source, err)
		}
	}
	expect(t, newVM(t, garv.MaxMemory(16<<20)), `100.times { SQLite3::Database.new.close }`, "100")
}

func TestCallbacksMayLeaveInAnyWay(t *testing.T) {
	expect(t, newVM(t),
		`db.define_function("run") { |x| $body.call(x) }; s = SQLite3::Statement.new(db, "select run(1)"); nil`, "nil",
		`$body = ->(x) { throw :out, x }; catch(:out) { s.step }`, "1",
		`$body = ->(_) { s.close }; s.step`, "SQLite3::MisuseException",
		`$body = ->(_) { Fiber.new { db.run("select 1") }.resume }; s.step`, "SQLite3::BusyException",
		`$body = ->(_) { db.run("select run(1)") }; s.step`, "SystemStackError",
		`$body = ->(x) { db.close; x }; s.step`, "[1]",

		`db = SQLite3::Database.new; order = Object.new; def order.compare(*) = raise(IndexError); db.collation("odd", order)
		 db.batch("create table t(x collate odd); create index i on t(x); insert into t values ('a')")`, "[]",
		`db.run("insert into t values ('b')")`, "IndexError",
		`db.batch("begin; insert into t values ('c')")`, "IndexError",
		`[db.transaction_active?, db.run("select x from t not indexed")]`, `[false, [["a"]]]`,
	)
}

func TestWhatIsDroppedIsReleased(t *testing.T) {
	expect(t, newVM(t, garv.Allow(garv.Files, garv.Processes)),
		fmt.Sprintf("path = %q; nil", t.TempDir()+"/x.db"), "nil",
		`def eventually; (GC.start; sleep 0.001) until yield; end
		 alone = SQLite3.status(0)[:current]
		 Thread.new { SQLite3::Database.new(path).batch("pragma journal_mode = wal; create table t(x); insert into t values (1)") }.join
		 eventually { SQLite3.status(0)[:current] == alone }; File.exist?("#{path}-wal")`, "false",
		`db = SQLite3::Database.new(path); Thread.new { SQLite3::Statement.new(db, "select * from t").step }.join
		 eventually { failure { db.run("drop table t") } == :none }`, "nil",
	)
}
