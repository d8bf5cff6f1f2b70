# Raising settles the cause and backtrace of an exception.
def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h{16}/, "0x")}"
end

def caught
  yield
rescue => e
  e
end

def while_handling(message) = (raise message rescue yield)

p caught { raise }.then { [it.message, it.detailed_message] }
second = caught { while_handling("first") { raise "second" } }
p second.cause, caught { raise second, cause: nil }.cause, caught { raise second, cause: KeyError.new }.cause
lone = caught { while_handling("first") { raise "lone", cause: nil } }
p lone.cause, caught { while_handling("later") { raise lone } }.cause
lone.set_backtrace(nil)
p lone.backtrace, caught { raise lone }.backtrace.class
p caught { missing(1) }.private_call?, caught { 1.missing }.private_call?

silent = RuntimeError.new("hidden")
silent.set_backtrace(%w[a b c])
def silent.detailed_message(**) = nil
puts silent.full_message(highlight: false, order: :bottom)
try { raise second, cause: 1 }
