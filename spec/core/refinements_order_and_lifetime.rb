require "weakref"

[String, Integer, Array, String, Symbol].each_with_index do |target, i|
  Object.const_set("M#{i}", Module.new { refine(target) { define_method(:tag) { i } } })
end
using M0
using M1
using M2
using M3
using M4
p Module.used_modules, Module.used_refinements, "".tag

class Plain; end
dropped = Array.new(200) { WeakRef.new(Module.new { refine(Plain) { def extra = 1 } }) }
3.times { GC.start }
p dropped.count(&:weakref_alive?) < 100
