random = Random.new(7)
Pair = Struct.new(:left, :right)
Point = Data.define(:x, :y)
grow = lambda do |depth|
  case depth.zero? ? random.rand(5..9) : random.rand(7)
  when 0, 1 then Array.new(random.rand(5)) { grow.(depth - 1) }
  when 2 then Array.new(random.rand(4)) { [grow.(0), grow.(depth - 1)] }.to_h
  when 3 then Pair.new(grow.(depth - 1), grow.(depth - 1))
  when 4 then Point.new(grow.(depth - 1), Set[grow.(0), grow.(0)])
  when 5 then "x" * random.rand(12)
  when 6 then :"key#{random.rand(99)}"
  when 7 then "one\ntwo\n"
  when 8 then 1..random.rand(1000)
  else random.rand(10**6)
  end
end
pp :loaded
12.times { PP.pp([grow.(3), grow.(3)], $stdout, 20 + random.rand(50)) }

pp({ "a b": 1, "+": 2, a?: 3, "a=": 4, "@a": 5, "[]": 6, "<=>": 7, "!": 8, A: 9 })
pp [].tap { it << it }, {}.tap { it[:me] = it }, Pair.new.tap { it.left = it }, Struct.new(:a).new(1), Data.define(:a).new(1), Data.define.new
pp "ab".match(/(?<first>a)(?<second>c)?/), "ab".match(/(a)/), (1..), (nil..nil), Set[], Class.new(Set) { def self.name = "Bag" }[1]
class Account
  def initialize = (@owner, @entries = "somebody with a long name", (1..30).to_a)
end
puts Account.new.pretty_inspect.sub(/0x\h+/, ""), PP.singleline_pp((1..40).to_a, +"")
puts PrettyPrint.format(+"", 20) { |q| q.group(2, "words(", ")") { 12.times { q.text "w#{it}"; q.fill_breakable } } }
