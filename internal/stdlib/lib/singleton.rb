# frozen_string_literal: true

# A class that includes Singleton has one instance, which .instance makes when it is first asked for.
module Singleton
  VERSION = "0.3.0"

  # The place of one class's instance. Threads that ask together get the same one.
  class Seat
    def initialize
      @turn = Thread::Mutex.new
      @taken_by = nil
    end

    def occupant = @taken_by || @turn.synchronize { @taken_by ||= yield }
  end
  private_constant :Seat

  # Keeps the instance from being copied. Marshal writes nothing of it but its class.
  module SingletonInstanceMethods
    %i[clone dup].each do |copy|
      define_method(copy) { raise TypeError, "can't #{copy} instance of singleton #{self.class}" }
    end

    def _dump(_depth = -1) = +""
  end
  include SingletonInstanceMethods

  # The class methods. A subclass and a clone each get a seat of their own.
  module SingletonClassMethods
    def instance = @singleton_seat.occupant { new }
    def _load(_data) = instance
    def clone(...) = super.tap { Singleton.__init__(it) }
    private def inherited(heir) = super.tap { Singleton.__init__(heir) }
  end

  # Gives a class an empty seat. Test suites call this by name, to start again with a new instance.
  def self.__init__(klass) = klass.tap { it.instance_variable_set(:@singleton_seat, Seat.new) }

  def self.included(klass)
    klass.extend(SingletonClassMethods).private_class_method(:new, :allocate)
    __init__(klass)
  end

  def self.append_features(target)
    target.instance_of?(Class) ? super : raise(TypeError, "Inclusion of the OO-Singleton module in module #{target}")
  end

  private_class_method :included, :append_features
  singleton_class.undef_method :extend_object
end
