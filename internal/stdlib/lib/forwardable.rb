# frozen_string_literal: true

# Defines instance methods that pass their calls on to another object.
module Forwardable
  VERSION = "1.4.0"
  FORWARDABLE_VERSION = VERSION

  class << self
    attr_accessor :debug

    # Defines name in owner to call method on accessor: a method, a variable, a constant or any expression.
    def forward(owner, accessor, method, name)
      place = caller_locations(1, 10).find { it.path != __FILE__ }
      named = owner.method_defined?(accessor.to_s) || owner.private_method_defined?(accessor.to_s)
      source = "def #{name}(...) target = (#{accessor}#{"()" if named}); " \
               "#{direct_call(method)}target.__send__(#{method.to_sym.inspect}, ...) end"
      owner.module_eval(source, place&.path || __FILE__, place&.lineno || __LINE__)
      name.to_sym
    end

    def warn_private(target, method)
      owner = Kernel.instance_method(:class).bind_call(target)
      warn("forwarding to private method #{owner}##{method}", uplevel: 1) if owner.private_method_defined?(method)
    end

    private

    def direct_call(method)
      return "" unless method.match?(/\A([a-zA-Z_]\w*[?!]?|\[\]|<<)\z/)

      "return target.#{method}(...) if defined?(target.#{method}); ::Forwardable.warn_private(target, :#{method}); "
    end
  end

  def def_instance_delegator(accessor, method, name = method)
    Forwardable.forward(is_a?(Module) ? self : singleton_class, accessor, method, name)
  end

  def def_instance_delegators(accessor, *methods)
    methods.each { def_instance_delegator(accessor, it) unless it.match?(/\A__(send|id)__\z/) }
  end

  def instance_delegate(table) = table.each { |methods, accessor| def_instance_delegators(accessor, *methods) }

  alias def_delegator def_instance_delegator
  alias def_delegators def_instance_delegators
  alias delegate instance_delegate
end

# Forwardable for the methods of a single object.
module SingleForwardable
  def def_single_delegator(accessor, method, name = method) = Forwardable.forward(singleton_class, accessor, method, name)

  def def_single_delegators(accessor, *methods)
    methods.each { def_single_delegator(accessor, it) unless it.match?(/\A__(send|id)__\z/) }
  end

  def single_delegate(table) = table.each { |methods, accessor| def_single_delegators(accessor, *methods) }

  alias def_delegator def_single_delegator
  alias def_delegators def_single_delegators
  alias delegate single_delegate
end
