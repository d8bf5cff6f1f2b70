require_relative "fixture"
%w[delegate observer singleton ostruct benchmark rubygems].each { require it }

class Tagged < SimpleDelegator
  attr_accessor :tag
end
class Stack < DelegateClass(Array); end
class Only
  include Singleton
end
class Ear
  def update(news) = puts("heard #{news}")
end
class Bell
  include Observable
end

tagged, stack, only, bell, record, times, version, requirement = fixture do
  [Tagged.new([1]).tap { it.tag = :t }, Stack.new([2]), Only.instance, Bell.new.tap { it.add_observer(Ear.new) && it.changed },
   OpenStruct.new(a: 1), Benchmark::Tms.new(1.0, 2.0, 3.0, 4.0, 5.0, "x"), Gem::Version.new("1.2.b"), Gem::Requirement.new("~> 1.2")]
end
p tagged, tagged.tag, stack.push(3), only.equal?(Only.instance), bell.count_observers
bell.notify_observers(:ring)
p record.a, times.to_a, times.total, version.prerelease?, requirement.satisfied_by?(Gem::Version.new("1.9"))
