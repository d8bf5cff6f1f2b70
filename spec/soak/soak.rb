# One round of a long-lived program. It keeps a few of the things that it makes, and drops the rest.
%w[timeout json].each { require it }
$VERBOSE = nil

module Soak
  KEPT = Array.new(64)
  Parent = Class.new { def work(n) = n + 1 }

  class << self
    def round(random)
      @random = random
      20.times do
        KEPT[random.rand(KEPT.size)] = send(%i[threads fibers evals classes names errors].sample(random:))
      end
    end

    def fresh = "n#{@random.rand(2**40)}"

    # As in CRuby, the names in source code and those of instance variables are kept for good.
    def known = "n#{@random.rand(50)}"

    def threads
      queue, lock, total = SizedQueue.new(2), Mutex.new, 0
      workers = Array.new(3) { Thread.new { while (n = queue.pop) do lock.synchronize { total += n } end } }
      10.times { queue << it }
      queue.close
      workers.each(&:join)
      raise "the workers summed #{total}" unless total == 45

      sleeper = Thread.new { Thread.current[known] = fibers and sleep }
      Thread.pass
      Timeout.timeout(60) { sleeper.kill.join }
    end

    def fibers
      Fiber.new { Fiber.yield(1) }.tap { |finished| 2.times { finished.resume } }
      Enumerator.produce(1, &:succ).tap(&:next)
      Fiber.new(storage: { text: "a" * 1000 }) { loop { Fiber.yield } }.tap(&:resume)
    end

    def evals
      name = known
      sum = eval("#{name} = 0; 3000.times { |i| #{name} += i }; -> { #{name} }")
      raise "eval summed #{sum.call}" unless sum.call == 4_498_500

      Object.new.tap { it.instance_eval("def #{name} = @#{name} = /#{name}/; #{name}") }
    end

    def classes
      name = known
      child = Class.new(Parent) { include Comparable }
      child.prepend(Module.new { define_method(:work) { |n| super(n) + 1 } })
      child.class_eval("attr_accessor :#{name}; @@#{name} = #{name.upcase} = 1; def #{name}! = #{name.upcase}")
      object = child.new.extend(Enumerable)
      object.send("#{name}=", object.send("#{name}!"))
      raise "a method went missing" unless 500.times.sum { object.work(0) } == 1000

      Parent.define_method(:work) { |n| n + 1 }
      const_set(:Latest, Struct.new(name.to_sym)).new(object)
    end

    def names
      JSON.parse({ fresh => fresh }.to_json, symbolize_names: true).merge(-fresh => fresh.match?(fresh))
    end

    def errors
      ObjectSpace.define_finalizer(Object.new, proc {})
      Object.new.send(fresh)
    rescue NoMethodError => e
      e.tap(&:full_message)
    end
  end
end
