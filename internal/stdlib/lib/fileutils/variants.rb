# frozen_string_literal: true

# FileUtils with verbose:, noop: or both always given.
module FileUtils
  # Under noop, a command that has no such keyword does nothing at all.
  module LowMethods
    LOW_METHODS.each { |name| private define_method(name) { |*| nil } }
  end

  { Verbose: { verbose: true }, NoWrite: { noop: true }, DryRun: { noop: true, verbose: true } }.each do |title, fixed|
    variant = const_set(title, Module.new).include(self)
    variant.include(LowMethods) if fixed[:noop]
    collect_method(fixed.keys.first).each do |name|
      variant.define_method(name) { |*args, **options, &block| super(*args, **options, **fixed, &block) }
      variant.send(:private, name)
    end
    variant.extend(variant).singleton_class.send(:public, *METHODS)
  end
end
