# frozen_string_literal: true

require_relative "delegate/plumbing"

# A wrapper that hands the calls it has no method for to a target. A subclass says where the target is kept,
# with __getobj__ and __setobj__; the first yields if there is none yet.
#
# It is a BasicObject, so that as much as possible is the target's. Constants are still found as in any object.
class Delegator
  VERSION = "0.6.1"

  include Plumbing.own_kernel

  def self.const_missing(name) = ::Object.const_get(name)
  def self.public_api = Plumbing::API

  def self.delegating_block(name)
    ->(*arguments, &block) { __getobj__.__send__(name, *arguments, &block) }.ruby2_keywords
  end

  private_class_method def self.imitate(model) = Plumbing.imitate(self, model)

  def initialize(target) = __setobj__(target)

  { __getobj__: "", __setobj__: "_target" }.each do |hook, parameter|
    class_eval "def #{hook}(#{parameter}) = ::Kernel.raise(::NotImplementedError, \"need to define '#{hook}'\")", __FILE__, __LINE__
  end

  # The target comes first. Kernel's private functions, such as puts and format, are the wrapper's last resort.
  ruby2_keywords def method_missing(name, *arguments, &block)
    target = __getobj__ { Plumbing::ABSENT }
    if Plumbing.answers?(target, name)
      target.__send__(name, *arguments, &block)
    elsif (function = Plumbing.kernel_function(name))
      function.bind_call(self, *arguments, &block)
    else
      super
    end
  end

  # Reflection shows both objects' methods.
  %i[methods public_methods protected_methods].each do |list|
    define_method(list) { |inherited = true| __getobj__.__send__(list, inherited).union(super(inherited)) }
  end

  # A wrapper equals itself, and otherwise compares as its target does.
  def ==(other) = equal?(other) ? true : __getobj__ == other
  def !=(other) = equal?(other) ? false : __getobj__ != other
  def eql?(other) = equal?(other) ? true : other.eql?(__getobj__)
  def ! = !__getobj__

  def freeze = __getobj__.freeze.then { super() }

  def marshal_dump = Plumbing.pack(self)
  def marshal_load(data) = __setobj__(Plumbing.unpack(self, data))

  private

  # A copy wraps a copy.
  def initialize_dup(source) = __setobj__(source.__getobj__.dup)
  def initialize_clone(source, freeze: nil) = __setobj__(source.__getobj__.clone(freeze:))

  def respond_to_missing?(name, with_private)
    target = __getobj__ { Plumbing::ABSENT }
    Plumbing.answers?(target, name).tap do |public|
      next if public || !with_private || !Plumbing.answers?(target, name, true)

      ::Kernel.warn("delegator does not forward private method ##{name}", uplevel: 5)
    end
  end

  Plumbing.const_set(:API, instance_methods.freeze)
  private_constant :Plumbing
end

# A Delegator whose target is given to new, and may be exchanged.
class SimpleDelegator < Delegator
  Plumbing.keep_target_in(self, :@delegate_sd_obj)
end

# Returns a Delegator class for instances of model. Each of their methods is a real one of the class, so calls are
# quick and a subclass can use super.
def DelegateClass(model, &body)
  Class.new(Delegator).tap do |klass|
    klass.__send__(:imitate, model)
    klass.class_eval(&body) if body
  end
end
