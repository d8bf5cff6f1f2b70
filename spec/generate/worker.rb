# CRuby's side of the protocol in worker_test.go. Each program runs in a fork, since it may redefine anything.
$VERBOSE = nil
$stdout.sync = true
$stdin.each_line(chomp: true) do |mode|
  if mode == "listing"
    print RubyVM::InstructionSequence.compile_file("program.rb").disasm
  else
    child = fork do
      $stdout.sync = false
      load "./program.rb"
      print "finished"
    ensure
      $stdout.flush
      exit!
    end
    Process.wait(child)
  end
rescue SyntaxError
  nil
ensure
  print "\0"
end
