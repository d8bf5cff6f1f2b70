# Methods and Procs describe themselves.
def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h{16}/, "0x")}"
end

def forward(a, ...) = a
puts method(:forward).inspect[/forward\(.*\)/]
p [].method(:collect).original_name, Class.new(Array) { alias gather collect }.instance_method(:gather).original_name
p -> { 1 }.curry.lambda?, -> { 1 }.curry.call, (method(:p) << proc {}).lambda?, (method(:p) >> proc {}).lambda?
p false.method(:^) == false.method(:|)
Module.new { refine(Array) { p instance_methods.include?(:flatten) } }
try { Kernel.eval("self") }
try { Kernel.eval("self", binding) }
