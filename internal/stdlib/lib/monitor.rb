# frozen_string_literal: true

# Gives any object the methods of a Monitor, a lock that its holder may take again.
module MonitorMixin
  # Lets the holder of a monitor wait, with the monitor released, until it is signalled.
  class ConditionVariable
    def initialize(monitor)
      @monitor = monitor
      @cond = Thread::ConditionVariable.new
    end

    def wait(timeout = nil) = @monitor.wait_for_cond(held, timeout)
    def signal = held.signal
    def broadcast = held.broadcast
    def wait_while = (wait while yield)
    def wait_until = (wait until yield)

    private

    def held = @monitor.mon_check_owner || @cond
  end

  def self.extend_object(object) = super.tap { object.__send__(:mon_initialize) }

  def mon_enter = @mon_data.enter
  def mon_exit = @mon_data.exit
  def mon_try_enter = @mon_data.try_enter
  def mon_locked? = @mon_data.mon_locked?
  def mon_owned? = @mon_data.mon_owned?
  def mon_synchronize(&) = @mon_data.synchronize(&)
  def new_cond = @mon_data.new_cond

  alias synchronize mon_synchronize
  alias try_mon_enter mon_try_enter

  private

  def initialize(...)
    super
    mon_initialize unless @mon_data
  end

  # A copy of an object may be given a monitor of its own.
  def mon_initialize
    raise ThreadError, "already initialized" if @mon_data && @mon_data_owner_object_id == __id__

    @mon_data_owner_object_id = __id__
    @mon_data = Monitor.new
  end

  def mon_check_owner = @mon_data.mon_check_owner
end

class Monitor
  def new_cond = MonitorMixin::ConditionVariable.new(self)
end
