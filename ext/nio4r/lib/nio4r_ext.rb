# frozen_string_literal: true

require "socket"

module NIO
  autoload :ByteBuffer, "nio/bytebuffer" # the gem's own, in Ruby

  # An IO that a selector watches, and what for: :r, :w, :rw or nil.
  class Monitor
    attr_reader :io, :interests, :selector, :readiness
    attr_accessor :value

    def initialize(io, interests, selector)
      raise TypeError, "can't convert #{io.class} into IO" unless io.respond_to?(:to_io)

      @io, @selector = io, selector
      self.interests = interests
    end

    def readable? = letters(readiness).include?("r")
    def writable? = letters(readiness).include?("w")
    alias writeable? writable?
    def closed? = selector.nil?
    def add_interest(more) = self.interests = symbol(letters(interests) | letters(more))
    def remove_interest(less) = self.interests = symbol(letters(interests) - letters(less))

    def interests=(interests)
      raise EOFError, "monitor is closed" if closed?

      @interests = symbol(letters(interests))
    end

    def close(deregister = true)
      owner, @selector = selector, nil
      owner&.deregister(io) if deregister
      nil
    end

    private

    def symbol(letters) = (letters.sort.join.to_sym if letters.any?)

    def letters(interests)
      raise ArgumentError, "invalid interest type #{interests.inspect} (must be :r, :w, or :rw)" unless interests in :r | :w | :rw | nil

      interests.to_s.chars
    end
  end

  class Selector
    def self.backends = [:select]

    def initialize(backend = nil)
      raise ArgumentError, "unsupported backend: #{backend.inspect}" unless backend in nil | :select

      @monitors = {}.compare_by_identity
      @lock = ::Monitor.new # a block of select may register and deregister
      @bell, @rope = UNIXSocket.pair
    end

    def backend = :select
    def closed? = @bell.closed?
    def empty? = @monitors.empty?
    def registered?(io) = @monitors.key?(io)
    def deregister(io) = @lock.synchronize { @monitors.delete(io)&.tap { |monitor| monitor.close(false) } }
    def close = [@bell, @rope].each(&:close) && nil

    def register(io, interests)
      @lock.synchronize do
        check_open
        raise ArgumentError, "this IO is already registered with selector" if registered?(io)

        @monitors[io] = Monitor.new(io, interests, self)
      end
    end

    def wakeup
      check_open
      @rope.write_nonblock("!", exception: false)
      nil
    end

    # Returns nil if the time runs out, or at a wakeup.
    def select(timeout = nil, &block)
      raise ArgumentError, "time interval must be positive" if timeout&.negative?

      @lock.synchronize do
        ready = wait(timeout)
        next if ready.empty?

        block ? ready.each(&block).size : ready
      end
    end

    private

    def check_open = (raise IOError, "selector is closed" if closed?)

    def watched(*interests)
      @monitors.each_value.filter_map { |monitor| monitor.io if interests.include?(monitor.interests) && !monitor.io.to_io.closed? }
    end

    def wait(timeout)
      check_open
      readable, writable = IO.select(watched(:r, :rw) << @bell, watched(:w, :rw), nil, timeout)
      return [] unless readable

      @bell.read_nonblock(4096, exception: false) if readable.delete(@bell)
      readiness = readable.to_h { |io| [@monitors[io], :r] }
      writable.each { |io| readiness[@monitors[io]] = readiness.key?(@monitors[io]) ? :rw : :w }
      readiness.each { |monitor, state| monitor.instance_variable_set(:@readiness, state) }.keys
    rescue IOError
      closed? ? raise : [] # another thread has closed one of the IOs, which the next call leaves out
    end
  end
end
