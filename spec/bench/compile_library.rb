# Prints the CPU time that compiling every Ruby file under a folder takes, best of three.
files = Dir.glob("**/*.rb", base: ARGV.fetch(0)).map { File.join(ARGV[0], it) }
$VERBOSE = nil
times = Array.new(3) do
  start = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
  files.each { RubyVM::InstructionSequence.compile_file(it) }
  Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - start
end
printf "%d files in %.2f s\n", files.size, times.min
