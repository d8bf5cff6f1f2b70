# frozen_string_literal: true

require "delegate"

# Stands for an object without keeping it from being collected.
class WeakRef < Delegator
  VERSION = "0.1.4"

  class RefError < StandardError; end

  TARGETS = ::ObjectSpace::WeakMap.new
  private_constant :TARGETS

  def __getobj__ = TARGETS[self] || (weakref_alive? ? TARGETS[self] : ::Kernel.raise(RefError, "Invalid Reference - probably recycled"))
  def __setobj__(target) = TARGETS[self] = target
  def weakref_alive? = TARGETS.key?(self) || nil
end
