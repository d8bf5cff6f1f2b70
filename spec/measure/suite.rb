# Runs the tests of the library in the working directory, and prints the name of each that passes.
# Those that need sockets, devices, name servers or Ractors are left out.
framework, files = ARGV.shift(2)
LEFT_OUT = /socket|cp_r_dev|find_proxy|network|nonet|ractor/i
REPORT = $stdout.dup.tap { it.sync = true }
def REPORT.passed(name) = puts("\npassed\t#{name.b.dump}")

module TestUnitReporting
  def run(result, *, **)
    return if name.b.match?(LEFT_OUT)

    faults = result.faults.size
    super
    REPORT.passed(name) if result.faults.drop(faults).all?(Test::Unit::Notification)
  end
end

module MinitestReporting
  def run_one_method(suite, name, *)
    return Minitest::Result.from(suite.new(name).tap { it.time = 0 }) if name.b.match?(LEFT_OUT)

    super.tap { REPORT.passed("#{suite}##{name}") if it.passed? }
  end
end

if framework == "minitest"
  Kernel.module_eval { private def gem(*) = true } # the gems are on RUBYLIB
  require "minitest/autorun"
  Minitest.singleton_class.prepend(MinitestReporting)
else
  require "test/unit"
  require "core_assertions"
  Test::Unit::TestCase.include(Test::Unit::CoreAssertions).prepend(TestUnitReporting)
end

Dir[files].sort.each do |file|
  require File.expand_path(file)
rescue ScriptError, StandardError => e
  warn "#{file}: #{e.message}"
end
