# frozen_string_literal: true

# FileUtils with verbose:, noop: or both always given.
module FileUtils
  { Verbose: { verbose: true }, NoWrite: { noop: true }, DryRun: { noop: true, verbose: true } }.each do |title, fixed|
    variant = const_set(title, Module.new).include(self)
    METHODS.each do |name|
      given = fixed.slice(*OPT_TABLE[name.to_s])
      if fixed[:noop] && name.match?(/\A(copy|remove|link)_/)
        variant.define_method(name) { |*| nil }
      else
        variant.define_method(name) { |*args, **options, &block| super(*args, **options, **given, &block) }
      end
    end
    variant.extend(variant).singleton_class.send(:public, *METHODS)
  end
end
