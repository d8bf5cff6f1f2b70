# needs Linux: it starts children with rlimits, and reads /proc.
def child(program) = system(RbConfig.ruby, "--disable-gems", "-e", program, err: File::NULL, rlimit_core: 0)
%w[XCPU XFSZ IO ABRT].each do |name|
  child "Process.kill('#{name}', $$); sleep 5"
  p [name, Signal.signame($?.termsig)]
end
p child("trap('XCPU') { exit }; system('kill', '-XCPU', $$.to_s); sleep 5; abort")
child "trap('XCPU') {}; trap('XCPU', 'SYSTEM_DEFAULT'); Process.kill('XCPU', $$); sleep 5"
p Signal.signame($?.termsig)

trap("CHLD", "IGNORE")
p((Process.wait(spawn("true")) rescue $!.class))
p `echo a`
trap("CHLD", "DEFAULT")
p system("false")

$0 = "a title"
p File.binread("/proc/self/cmdline")[/[^\0]*/] if File.exist?("/proc/self/cmdline")
