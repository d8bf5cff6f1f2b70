# The errors of the object model name the right thing.
def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h{16}/, "0x")}"
end

try { Object.new.freeze.then { def it.a = 1 } }
try { [1].freeze.extend(Comparable) }
try { Class.new.freeze.attr_reader(:a) }
try { Module.new.freeze.class_variable_set(:@@a, 1) }
try { Class.new.include(String) }
try { Module.new { Class.new.include(refine(String) {}) } }
try { "".method(:nope) }
try { Object.new.singleton_method(:nope) }
try { binding.local_variable_get(:$a) }
anonymous = Class.new { def self.inspect = "<anonymous>" }
try { anonymous::NOPE }
try { anonymous.new.nope }
