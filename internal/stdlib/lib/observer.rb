# frozen_string_literal: true

# Publish and subscribe. A subject marks itself #changed, and #notify_observers then calls each subscriber once.
#
# Subjects are often dumped with Marshal, which fixes the names of the two variables: @observer_peers maps each
# subscriber to the method that it wants called, and @observer_state is the mark. Neither is set until it is needed.
module Observable
  VERSION = "0.1.2"

  # Marking

  def changed? = !!@observer_state

  def changed(state = true)
    @observer_state = state
  end

  # Subscribing

  def count_observers = @observer_peers.to_h.size

  def add_observer(subscriber, callback = :update)
    if subscriber.respond_to?(callback)
      @observer_peers = {} if count_observers.zero?
      return @observer_peers.store(subscriber, callback)
    end
    raise NoMethodError.new("observer does not respond to `#{callback}'", callback, receiver: subscriber)
  end

  def delete_observer(subscriber) = @observer_peers.to_h.delete(subscriber)
  def delete_observers = (@observer_peers.clear if @observer_peers)

  # Publishing. The mark stays if a subscriber raises, so the news can be sent again.

  def notify_observers(*news)
    if @observer_state
      @observer_peers.to_h.each_pair { |subscriber, callback| subscriber.__send__(callback, *news) }
      @observer_state = false
    end
  end
end
