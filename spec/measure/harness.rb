# What the programs of ruby-bench expect of a harness. It reports the CPU time of a turn, once the program is warm.
module Kernel
  private

  def gem(*) = true # they are on RUBYLIB
  def use_gemfile(**) = nil
  def make_shareable(object, **) = object

  def run_benchmark(*, &turn)
    seconds_per_turn(&turn)
    puts "", "turn: #{seconds_per_turn(&turn)}"
    exit
  end

  def seconds_per_turn
    start = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
    (1..).each do |turns|
      yield
      spent = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - start
      return spent / turns if turns > 1 && spent > 4
    end
  end
end
