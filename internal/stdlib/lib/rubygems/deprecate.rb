# frozen_string_literal: true

module Gem
  # Extend a class with this to announce that some of its methods are going away.
  module Deprecate
    # What the caller of one such method is told.
    Notice = Struct.new(:name, :successor, :deadline) do
      def give(receiver, place)
        return if Deprecate.skip

        subject = receiver.is_a?(Module) ? "#{receiver}.#{name}" : "#{receiver.class}##{name}"
        instead = successor == :none ? " with no replacement" : "; use #{successor} instead"
        Kernel.warn "NOTE: #{subject} is deprecated#{instead}. It will be removed #{deadline}.\n" \
                    "#{subject} called from #{place.path}:#{place.lineno}."
      end

      # Puts the notice before the method, in owner's own table.
      def attach(owner)
        notice = self
        body = owner.instance_method(name)
        owner.alias_method(name, name) # so that there is no warning of a redefinition
        owner.define_method(name) do |*arguments, **keywords, &block|
          notice.give(self, caller_locations(1, 1).first)
          body.bind_call(self, *arguments, **keywords, &block)
        end
      end
    end
    private_constant :Notice

    @skip = false

    class << self
      # While this is set, no notices are given.
      attr_accessor :skip

      def skip_during
        outside, @skip = @skip, true
        yield
      ensure
        @skip = outside
      end

      def next_rubygems_major_version = Version.new((Gem.rubygems_version.segments.first + 1).to_s)
    end

    module_function

    def deprecate(name, successor, year, month) = Notice.new(name, successor, format("on or after %4d-%02d", year, month)).attach(self)

    def rubygems_deprecate(name, successor = :none, version = Deprecate.next_rubygems_major_version)
      Notice.new(name, successor, "in Rubygems #{version}").attach(self)
    end
  end
end
