# frozen_string_literal: true

# Gives any object the methods of a Mutex. concurrent-ruby asks for it on every Ruby that it does not know.
module Mutex_m
  VERSION = "0.3.0"

  def self.extend_object(object) = super.tap { object.__send__(:mu_initialize) }

  %i[synchronize locked? try_lock lock unlock].each do |name|
    define_method(:"mu_#{name}") { |&block| @_mutex.public_send(name, &block) }
    alias_method name, :"mu_#{name}"
  end

  def sleep(timeout = nil) = @_mutex.sleep(timeout)

  private

  def initialize(...)
    mu_initialize
    super
  end

  def mu_initialize = @_mutex = Thread::Mutex.new
end
