# frozen_string_literal: true

class Delegator < BasicObject
  # What a Delegator needs but must not have as methods, since each would hide one of its target's.
  module Plumbing
    ABSENT = ::BasicObject.new # in place of a target that has not been set

    # Kernel's methods that describe an object. For a wrapper, they are the target's.
    DESCRIBING = %i[to_s inspect =~ !~ === <=> hash].freeze
    # Private ones that the wrapper needs for itself, or that look at their caller and so cannot pass through method_missing.
    INWARD = %i[initialize_copy initialize_dup initialize_clone respond_to_missing?
                __callee__ __method__ __dir__ binding block_given? lambda proc local_variables].freeze
    RESPOND_TO = ::Kernel.instance_method(:respond_to?)
    LAYOUT = :__v2__ # marks the form that Marshal data has

    class << self
      # Returns a module with the part of Kernel that a wrapper keeps.
      def own_kernel
        ::Module.new do
          (::Kernel.public_instance_methods(false) - DESCRIBING + INWARD).each { define_method(it, ::Kernel.instance_method(it)) }
          private(*INWARD)
        end
      end

      def kernel_function(name)
        ::Kernel.instance_method(name) if ::Kernel.private_method_defined?(name) || ::Kernel.method_defined?(name)
      end

      # Asks respond_to?, also of a BasicObject that lacks it.
      def answers?(target, name, with_private = false)
        return false if ABSENT.equal?(target)
        return target.respond_to?(name, with_private) if ::Object === target || RESPOND_TO.bind_call(target, :respond_to?)

        RESPOND_TO.bind_call(target, name, with_private)
      end

      def pack(wrapper)
        own = wrapper.instance_variables.reject { it.start_with?("@delegate_") }.to_h { [it, wrapper.instance_variable_get(it)] }
        [LAYOUT, own.keys, own.values, wrapper.__getobj__]
      end

      # Restores the wrapper's variables, and returns its target. Data with no layout is the bare target.
      def unpack(wrapper, data)
        return data unless ::Array === data && data.first == LAYOUT

        data[1].each_with_index { |name, i| wrapper.instance_variable_set(name, data[2][i]) }
        data.last
      end

      def keep_target_in(klass, variable)
        klass.class_eval <<~RUBY, __FILE__, __LINE__ + 1
          def __getobj__ = defined?(#{variable}) ? #{variable} : block_given? ? yield : ::Kernel.raise(::ArgumentError, "not delegated")
          def __setobj__(target) = equal?(target) ? ::Kernel.raise(::ArgumentError, "cannot delegate to self") : #{variable} = target
        RUBY
      end

      # Makes klass look like model, also to reflection on methods that model gains later.
      def imitate(klass, model)
        keep_target_in(klass, :@delegate_dc_obj)
        (model.instance_methods - API - (DESCRIBING - %i[<=> hash])).each { forward(klass, it, model.protected_method_defined?(it)) }
        ["", "public_", "protected_"].map { :"#{it}instance_methods" }.each do |list|
          klass.define_singleton_method(list) { |inherited = true| super(inherited).union(model.__send__(list)) }
        end
        %i[instance_method public_instance_method].each do |find|
          klass.define_singleton_method(find) do |name|
            method_defined?(name) || !model.method_defined?(name) ? super(name) : model.__send__(find, name)
          end
        end
      end

      private

      def forward(klass, name, protect)
        if !protect && name.match?(/\A[a-z_]\w*[?!]?\z/)
          klass.class_eval("def #{name}(...) = __getobj__.#{name}(...)", __FILE__, __LINE__)
        else
          klass.define_method(name, ::Delegator.delegating_block(name))
        end
        klass.__send__(:protected, name) if protect
      end
    end
  end
end
