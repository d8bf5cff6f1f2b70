# Prints symbols.txt: the ID, in hex, of each name that the ruby running this
# has in its symbol table when it starts to read a program.
#
#   ruby --disable-gems record_symbols.rb > symbols.txt
#
# A call with every known name as a keyword makes --dump=insns show their IDs.
# Those below the ID of a name that is new were there before the program.
require "rbconfig"

names = Symbol.all_symbols.map(&:to_s)
call = "p(#{["a new name", *names].map { |name| "#{name.dump}: 0" }.join(", ")})"
listing = IO.popen([RbConfig.ruby, "--disable-gems", "--dump=insns", "-e", call], &:read)
new_value, *values = listing.scan(/#<Symbol:0x(\h+)>/).flatten.map(&:hex)
abort "this ruby lists keywords by name" unless values.size == names.size

# A few symbols live on the heap, and show an address that differs in each run. They get 0.
ids = values.map { |value| value & 0xff == 0x0c ? value >> 8 : 0 }
ids.zip(names).sort.each { |id, name| puts "#{id.to_s(16)} #{name}" if id >> 4 < new_value >> 12 }
