require "socket"
require "nio4r_ext"

selector = NIO::Selector.new
near, far = UNIXSocket.pair
monitor = selector.register(near, :r).tap { _1.value = :mine }
p selector.select(0), selector.registered?(near), (selector.register(near, :w) rescue $!.class)
2.times { selector.wakeup }
p selector.select, selector.select(0)
far.write("a")
p(selector.select { |ready| p [ready.value, ready.readable?, ready.writable?] })
p monitor.add_interest(:w), selector.select.map(&:readiness), monitor.remove_interest(:r), selector.select.map(&:readiness)
selector.select { |ready| selector.deregister(ready.io) }
p monitor.closed?, selector.empty?
selector.close
p selector.closed?, (selector.wakeup rescue $!)
