def show
  yield
rescue Exception => e
  puts e.detailed_message(highlight: false).gsub(__FILE__, "FILE"), "--"
end
def two(a, b) = a
def kw(a:) = a
class Shop
  RATE = 1
  @@count = 0
  attr_accessor :total
  def initialize = (@items = [])
  def a = itemz
  def b = items
  def c = @@cuont
  def d = RATF
  def e = (first_name = 1; frist_name)
  def f = yeild
  def g = totl(1)
  private def secret = 1
end
show { nil.foo }
show { [1].frist }
show { "a".upcas(1, 2) }
show { 1 + nil }
show { nil + 1 }
show { -nil }
show { nil[1] }
show { nil[1] = 2 }
show { [][nil] }
show { [][nil] = 1 }
show { nil.foo = 1 }
show { nil&.foo; 1&.foo }
show { x = nil; x += 1 }
show { h = {}; h[:a] += 1 }
show { h = nil; h[:a] += 1 }
show { h = nil; h[:a] ||= 1 }
show { Shop.new.total += 1 }
show { Shop.new.totl += 1 }
show { Shop.new.total = 1; Shop.new.totl = 2 }
show { Strng }
show { File::Stt }
show { Fle::Stat }
show { shop = 1; shpo }
%w[a b c d e f g].each { |m| show { Shop.new.send(m) } }
show { Shop.new.secret }
show { Shop.new.secrt }
show { two(1) }
show { kw }
show { kw(a: 1, b: 2) }
show { ->(a) {}.call }
show { Integer("z") }
show { Integer "z" }
show { [1].first(1, 2) }
show { raise ArgumentError, "bad" }
show { raise TypeError }
show { raise NameError, "x" }
show { { foo: 1, "bar" => 2 }.fetch(:fooo) }
show { { foo: 1, "bar" => 2 }.fetch("baar") }
show { { name: 1 } => { nmae: } }
show { [1]
  .map { it }
  .foo(1,
    2) }
show { [1].
  foo }
show { Integer("z",
  10) }
show {	"é".foo }
show { eval("nil.foo") }
show { Struct.new(:name).new[:nmae] }
show { nil.() }
show { [1].sum("a") { it } }
show { "#{nil.foo}" }
show { [1].each(&:foo) }
show { Shop.new(1) }
show { def nil.x = super; nil.x }
show { Object.const_get(:Strng) }
show { Shop.nwe }
show { a = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28].foo + [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] }
begin; [].frist; rescue => e; p e.detailed_message(highlight: true), e.detailed_message(did_you_mean: false), e.detailed_message(error_highlight: false), e.corrections, e.original_message, e.message; end
