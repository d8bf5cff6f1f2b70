# frozen_string_literal: true

# Included in a class, leaves it one instance, which .instance makes when it is first asked for.
module Singleton
  VERSION = "0.3.0"

  # What the class itself gains.
  module SingletonClassMethods
    def instance = @singleton__instance__ || @singleton__mutex__.synchronize { @singleton__instance__ ||= new }
    def clone = Singleton.__init__(super)
    def _load(_text) = instance

    private

    def inherited(subclass)
      super
      Singleton.__init__(subclass)
    end
  end

  class << self
    def __init__(owner)
      owner.instance_variable_set(:@singleton__instance__, nil)
      owner.instance_variable_set(:@singleton__mutex__, Thread::Mutex.new)
      owner
    end

    private

    undef_method :extend_object

    def append_features(owner)
      raise TypeError, "Inclusion of the OO-Singleton module in module #{owner}" unless owner.is_a?(Class)

      super
      __init__(owner.extend(SingletonClassMethods)).private_class_method(:new, :allocate)
    end
  end

  def clone = raise(TypeError, "can't clone instance of singleton #{self.class}")
  def dup = raise(TypeError, "can't dup instance of singleton #{self.class}")
  def _dump(_depth = -1) = +""
end
