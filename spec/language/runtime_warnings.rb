# Warnings that only running the code can show.
def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h{16}/, "0x")}"
end

def Warning.warn(message, category: nil) = puts("#{category.inspect} #{message.gsub(__FILE__, "FILE")}")
$VERBOSE = true
class Shop
  def ignores = 1
  def shared = 2
  def also_shared = 3
  def initialize = super()
end
class Stall
  def shared = yield
  def also_shared = yield
end
2.times { Shop.new {}.ignores {} }
try { Shop.new.shared {} }
Warning[:strict_unused_block] = true
try { Shop.new.also_shared {} }

$VERBOSE = false
Warning[:performance] = true
class Float
  def %(other) = other
end
