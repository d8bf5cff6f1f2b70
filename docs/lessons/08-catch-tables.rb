# Jump to each "Unwinding": every frame's catch table is asked in turn.
def risky
  raise "no luck"
ensure
  puts "cleaning up"
end

begin
  risky
rescue RuntimeError => e
  puts e.message
end

puts [1, 2].each { |n| break n * 10 }
