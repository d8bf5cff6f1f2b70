# Hooks and autoloads see a definition as it is made.
def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h{16}/, "0x")}"
end

class Parent
  def self.inherited(child) = p([:inherited, child])
end
module Home
  def self.const_added(name) = p([:const_added, name])
  class Child < Parent; end
  autoload :Later, "first"
  autoload :Later, "second"
end
p Home.autoload?(:Later)
Object.new.instance_eval { autoload :FromBlock, "third" }
p Object.autoload?(:FromBlock)

class Parent; INHERITED = 1; end
class Home::Child
  OWN = 2
  class << self
    try { [OWN, defined?(INHERITED)] }
    try { INHERITED }
  end
end
