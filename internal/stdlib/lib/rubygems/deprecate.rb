# frozen_string_literal: true

module Gem
  # Lets a class mark its methods as going away.
  module Deprecate
    class << self
      attr_accessor :skip

      def skip_during
        before = skip
        self.skip = true
        yield
      ensure
        self.skip = before
      end
    end

    def deprecate(name, replacement, year, month)
      original = instance_method(name)
      remove_method(name) if original.owner == self
      advice = replacement == :none ? " with no replacement" : "; use #{replacement} instead"
      define_method(name) do |*args, **keywords, &block|
        label = is_a?(Module) ? "#{self}.#{name}" : "#{self.class}##{name}"
        place = caller_locations(1, 1).first
        note = "NOTE: #{label} is deprecated#{advice}. It will be removed on or after #{format("%4d-%02d", year, month)}."
        warn(note, "#{label} called from #{place.path}:#{place.lineno}.") unless Deprecate.skip
        original.bind_call(self, *args, **keywords, &block)
      end
    end
  end
end
