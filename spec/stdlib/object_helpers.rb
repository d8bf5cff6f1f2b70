%w[delegate forwardable observer ostruct singleton tsort weakref English].each { require it }

def attempt
  p yield
rescue StandardError => e
  p [e.class, e.message]
end

class Stack
  extend Forwardable
  def_delegators :@items, :size, :<<, :[]=, :each_slice, :sample
  def_delegator :@items, :last, :top
  def_delegator "self.class", :name, :kind
  delegate %i[min max] => :items
  attr_reader :items
  def initialize = @items = [3, 1]
end
stack = Stack.new
stack << 5
stack[0] = 2
p stack.size, stack.top, stack.kind, stack.min, stack.each_slice(2).to_a, stack.sample(0, random: Random.new(1))
printer = Object.new.extend(SingleForwardable)
printer.def_delegator :$stdout, :puts, :say
printer.say "hi"

class Loud < SimpleDelegator
  def upcase = "#{super}!"
  def introspect = [block_given?, __method__]
  def formatted = format("%5s", __getobj__)
end
loud = Loud.new("hey")
p loud, loud.upcase, loud.formatted, loud == "hey", loud.is_a?(String), loud.respond_to?(:size), loud.dup.class, "#{loud}"
p(loud.introspect {})
attempt { loud.nothing }
class Tally < DelegateClass(Array)
  def push(item) = super(item * 2)
end
p Tally.new([1]).push(2), Tally.new([1, 2]).map { it + 1 }, [*Tally.new([7])]

person = OpenStruct.new(name: "Ann", "class" => "4b")
person.age = 9
person[:pet] = { kind: :cat }
p person, person.class, person.dig(:pet, :kind), person.unknown, person.respond_to?(:age), person.to_h, person == person.dup
p person.delete_field(:age), person.each_pair.to_a.size, Marshal.load(Marshal.dump(OpenStruct.new(a: 1))).a
attempt { OpenStruct.new(a: 1).freeze.a = 2 }
attempt { OpenStruct.new.freeze.b = 2 }
attempt { OpenStruct.new.tap { it.me = it } }
attempt { OpenStruct.new.delete_field(:x) }
attempt { OpenStruct.new.call(1) }

class Config
  include Singleton
end
p Config.instance.equal?(Config.instance), Marshal.load(Marshal.dump(Config.instance)).equal?(Config.instance)
attempt { Config.new }
attempt { Config.instance.dup }

ticker = Object.new.extend(Observable)
ticker.add_observer($stdout, :puts)
ticker.notify_observers("unheard")
ticker.changed
ticker.notify_observers("heard")

class Graph < Hash
  include TSort
  alias tsort_each_node each_key
  def tsort_each_child(node, &) = fetch(node).each(&)
end
p Graph[1 => [2, 3], 2 => [3], 3 => [], 4 => []].tsort
cyclic = Graph[1 => [2], 2 => [3, 4], 3 => [2], 4 => []]
p cyclic.strongly_connected_components, cyclic.each_strongly_connected_component_from(3).to_a
attempt { cyclic.tsort }

kept = "kept"
p WeakRef.new(kept).upcase, WeakRef.new(kept).weakref_alive?
"abc" =~ /b/
p $PREMATCH, $MATCH, $POSTMATCH, $PID == $$

require "mutex_m"
guarded = Class.new { include Mutex_m }.new
p guarded.synchronize { guarded.locked? }, guarded.mu_try_lock, [].extend(Mutex_m).locked?
