# What the tests need in place of the gem's Ruby half.
require "sqlite3/sqlite3_native"

module SQLite3
  class Exception < StandardError
    attr_reader :code, :sql, :sql_offset
  end
  %w[SQL Internal Busy Memory Locked ReadOnly Interrupt IO CantOpen Constraint Misuse Authorization Range NotADatabase].each do |kind|
    const_set("#{kind}Exception", Class.new(Exception))
  end

  class Statement
    attr_reader :rest

    def initialize(db, sql) = (@db, @rest = db, prepare(db, sql))

    def rows
      all = []
      all << step until done?
      all.compact
    end
  end

  class Database
    def initialize(name = ":memory:", flags = 6)
      @functions, @collations = [], {}
      open_v2(name, flags, nil)
    end

    def run(sql, *values)
      statement = Statement.new(self, sql)
      values.each.with_index(1) { |value, i| statement.bind_param(i, value) }
      statement.rows
    ensure
      statement&.close
    end

    def batch(sql, hashes: false) = exec_batch(sql, hashes)
  end
end

def failure
  yield
  :none
rescue SQLite3::Exception => e
  [e.class, e.code, e.message]
rescue StandardError => e
  [e.class, e.message]
end
