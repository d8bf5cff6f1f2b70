# frozen_string_literal: true

# Lets an object tell others that it has changed.
module Observable
  VERSION = "0.1.2"

  def add_observer(observer, method = :update)
    raise NoMethodError, "observer does not respond to `#{method}'" unless observer.respond_to?(method)

    (@observer_peers ||= {})[observer] = method
  end

  def delete_observer(observer) = @observer_peers&.delete(observer)
  def delete_observers = @observer_peers&.clear
  def count_observers = @observer_peers&.size || 0
  def changed(state = true) = @observer_state = state
  def changed? = @observer_state ? true : false

  def notify_observers(*news)
    return unless changed?

    @observer_peers&.each { |observer, method| observer.__send__(method, *news) }
    @observer_state = false
  end
end
