# What several Files have buffered for one path is written, at the end, in one order.
require "tmpdir"
Dir.mktmpdir do |dir|
  system(RbConfig.ruby, "-e", "$kept = Array.new(12) { File.open(ARGV[0], 'a') }.each_with_index { |f, i| f.print i, ' ' }", "#{dir}/log")
  p File.read("#{dir}/log")
end
