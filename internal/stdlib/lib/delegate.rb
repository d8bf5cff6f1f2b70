# frozen_string_literal: true

# An object that passes the calls it does not know on to another, which __getobj__ gives.
class Delegator < BasicObject
  VERSION = "0.6.1"

  # A delegator keeps those of Kernel's methods that are about the wrapper itself.
  include(::Module.new do
    kept = ::Kernel.public_instance_methods(false) - %i[to_s inspect =~ !~ === <=> hash]
    kept += %i[initialize_copy initialize_dup initialize_clone respond_to_missing?]
    about_caller = %i[__callee__ __method__ __dir__ binding block_given? lambda proc local_variables] # method_missing would be the caller
    (kept + about_caller).each { define_method(it, ::Kernel.instance_method(it)) }
    private(*about_caller)
  end)

  KERNEL_RESPONDS = ::Kernel.instance_method(:respond_to?)
  private_constant :KERNEL_RESPONDS

  class << self
    def const_missing(name) = ::Object.const_get(name)
    def public_api = ::Delegator.instance_methods
    def delegating_block(name) = ->(*args, &block) { __getobj__.__send__(name, *args, &block) }.ruby2_keywords
  end

  def initialize(target) = __setobj__(target)

  def __getobj__ = ::Kernel.raise(::NotImplementedError, "need to define '__getobj__'")
  def __setobj__(_target) = ::Kernel.raise(::NotImplementedError, "need to define '__setobj__'")

  ruby2_keywords def method_missing(name, *args, &block)
    present = true
    target = __getobj__ { present = false }
    return target.__send__(name, *args, &block) if present && __answers__(target, name, false)
    return super unless ::Kernel.method_defined?(name) || ::Kernel.private_method_defined?(name)

    ::Kernel.instance_method(name).bind_call(self, *args, &block)
  end

  def methods(all = true) = __getobj__.methods(all) | super
  def public_methods(all = true) = __getobj__.public_methods(all) | super
  def protected_methods(all = true) = __getobj__.protected_methods(all) | super

  def ==(other) = equal?(other) || __getobj__ == other
  def !=(other) = !equal?(other) && __getobj__ != other
  def eql?(other) = equal?(other) || other.eql?(__getobj__)
  def ! = !__getobj__

  def freeze
    __getobj__.freeze
    super
  end

  def marshal_dump
    names = instance_variables.grep_v(/\A@delegate_/)
    [:__v2__, names, names.map { instance_variable_get(it) }, __getobj__]
  end

  def marshal_load(data)
    return __setobj__(data) unless data in [:__v2__, names, values, target]

    names.zip(values) { |name, value| instance_variable_set(name, value) }
    __setobj__(target)
  end

  private

  def initialize_dup(original) = __setobj__(original.__getobj__.dup)
  def initialize_clone(original, freeze: nil) = __setobj__(original.__getobj__.clone(freeze:))

  def respond_to_missing?(name, include_private)
    target = __getobj__ { return false }
    return true if __answers__(target, name, false)

    hidden = include_private && __answers__(target, name, true)
    ::Kernel.warn("delegator does not forward private method ##{name}", uplevel: 3) if hidden
    false
  end

  def __answers__(target, name, all)
    asks = ::Object === target || KERNEL_RESPONDS.bind_call(target, :respond_to?)
    asks ? target.respond_to?(name, all) : KERNEL_RESPONDS.bind_call(target, name, all)
  end
end

# A Delegator whose target is given to new, and may be changed.
class SimpleDelegator < Delegator
  def __getobj__
    return @delegate_sd_obj if defined?(@delegate_sd_obj)

    defined?(yield) ? yield : ::Kernel.raise(::ArgumentError, "not delegated")
  end

  def __setobj__(target)
    ::Kernel.raise(::ArgumentError, "cannot delegate to self") if equal?(target)
    @delegate_sd_obj = target
  end
end

# Returns a class like SimpleDelegator that has a real method for each one of model, so calls are quick and super works.
def DelegateClass(model, &body)
  wrapper = Class.new(Delegator)
  names = model.instance_methods - Delegator.public_api - %i[to_s inspect =~ !~ ===]
  names.each { wrapper.define_method(it, Delegator.delegating_block(it)) }
  wrapper.class_eval do
    (names & model.protected_instance_methods).each { protected it }

    def __getobj__
      return @delegate_dc_obj if defined?(@delegate_dc_obj)

      defined?(yield) ? yield : ::Kernel.raise(::ArgumentError, "not delegated")
    end

    def __setobj__(target)
      ::Kernel.raise(::ArgumentError, "cannot delegate to self") if equal?(target)
      @delegate_dc_obj = target
    end
  end
  %i[instance_methods public_instance_methods protected_instance_methods].each do |list|
    wrapper.define_singleton_method(list) { |all = true| super(all) | model.__send__(list) }
  end
  %i[instance_method public_instance_method].each do |finder|
    wrapper.define_singleton_method(finder) do |name|
      model.method_defined?(name) && !method_defined?(name) ? model.__send__(finder, name) : super(name)
    end
  end
  wrapper.class_eval(&body) if body
  wrapper
end
