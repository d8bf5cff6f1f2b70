# Calls as gems write them, each made often enough to be compiled, and then with operands that the code has not met.
def show(a = :none, *rest, k: 0, **more, &block) = [a, rest, k, more, block&.call(rest.size)]
def dots(...) = show(...)
def stars(*, **, &) = show(*, **, &)
ruby2_keywords def flagged(*args, &block) = show(*args, &block)
def post(a, b = 2, *rest, z) = [a, b, rest, z]
def kept(&block) = block

class Proxy < BasicObject
  def initialize(target) = @target = target
  def method_missing(name, ...) = name == :absent ? super : @target.__send__(name, ...)
end

module Loud
  def speak(*words, **) = super.upcase
end
SPEAKERS = Array.new(12) do |i|
  Class.new do
    prepend Loud if i.odd?
    define_method(:initialize) { instance_variable_set(:"@own#{i}", @id = i) }
    attr_reader :id
    def speak(*words, mark: "") = "#{words.join("-")}#{mark}#{@id}"
    def rename(id) = @id = id
  end.new
end

def turn(n)
  args = [[], [1], [1, 2], [1, 2, { k: 3 }], (1..9).to_a][n < 60 ? n % 2 : n % 5]
  options = n < 80 ? {} : { k: n, "other" => 1 }
  block = [nil, proc { _1 + 1 }, :succ, 2.method(:*)][n < 70 ? n % 2 : n % 4]
  speaker = SPEAKERS[n % 12]
  [dots(*args, **options, &block), stars(*args, k: 1) { n }, flagged(*args, **options), post(0, *args, 9),
   kept(&block).class, Proxy.new(self).show(*args, **options), speaker.speak(*args.first(2), mark: "!"),
   speaker.respond_to?(:speak), speaker.is_a?(Loud), speaker.id, speaker.rename(n), speaker.send(n < 90 ? :id : :frozen?),
   (Proxy.new(1).absent(*args) rescue $!.class), { a: n, b: args }.merge(options).size]
end

120.times do |n|
  SPEAKERS[3].class.class_eval { def id = :changed } if n == 85
  SPEAKERS[4].class.undef_method(:speak).define_method(:speak) { |*, **| "late" } if n == 95
  result = turn(n)
  p result if n % 7 == 0 || n > 110
end
