# frozen_string_literal: true

# Interrupts a block that runs for too long.
module Timeout
  VERSION = "0.6.0"

  # What interrupts the block. It is no StandardError, so a bare rescue in the block lets it pass.
  class ExitException < Exception
    def exception(*) = self
  end

  class Error < RuntimeError
    # Yields an ExitException, and turns that one into an Error if the block raises it.
    def self.handle_timeout(message)
      yield expiry = ExitException.new(message)
    rescue ExitException => e
      raise e.equal?(expiry) ? new(message) : e
    end
  end

  # Runs a block while another thread waits to raise in this one.
  module Alarm
    def self.during(seconds, *exception)
      target = Thread.current
      finished = Thread::Queue.new
      watcher = Thread.new { finished.pop(timeout: seconds) || finished.closed? || target.raise(*exception) }
      watcher.name = "Timeout"
      yield
    ensure
      finished&.close
      Fiber.blocking { watcher&.join } # a scheduler might run other fibers meanwhile
    end
  end
  private_constant :Alarm

  def timeout(seconds, error = nil, message = nil, &block)
    return yield seconds if seconds.nil? || seconds.zero?
    raise ArgumentError, "Timeout sec must be a non-negative number" if 0 > seconds

    message ||= "execution expired"
    scheduler = Fiber.current_scheduler
    return scheduler.timeout_after(seconds, error || Error, message, &block) if scheduler.respond_to?(:timeout_after)
    return Alarm.during(seconds, error, message) { yield seconds } if error

    Error.handle_timeout(message) { |expiry| Alarm.during(seconds, expiry) { yield seconds } }
  end
  module_function :timeout
end
