# Runs the tests of the library in the working directory, and prints the name of each that passes.
# Those that need sockets, devices, name servers or Ractors are left out.
require "test/unit"
require "core_assertions"

REPORT = $stdout.dup.tap { it.sync = true }

module Reporting
  def run(result, *, **)
    return if name.b.match?(/socket|cp_r_dev|find_proxy|network|nonet|ractor/i)

    faults = result.faults.size
    super
    REPORT.puts "\npassed\t#{name.b.dump}" if result.faults.drop(faults).all?(Test::Unit::Notification)
  end
end
Test::Unit::TestCase.include(Test::Unit::CoreAssertions).prepend(Reporting)

Dir["test/**/{test_*,*_test}.rb"].each do |file|
  require "./#{file}"
rescue ScriptError, StandardError => e
  warn "#{file}: #{e.message}"
end
