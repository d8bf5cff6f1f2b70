# frozen_string_literal: true

require_relative "../../garv/gems"

module Garv
  module Gems
    # Has RubyGems try last the releases of a dependency that cannot load here. It starts at the end of the list.
    module DependencyPreference
      def search_for(...) = super.partition { Gems.needs_c?(it.name, it.version) }.flatten(1)
    end

    # The same for a gem that the command names. RubyGems takes the newest if none passes this test.
    module NamedGemPreference
      private

      def metadata_satisfied?(spec) = super && !Gems.needs_c?(spec.name, spec.version)
    end

    Gem::Resolver.prepend(DependencyPreference)
    Gem::Resolver::InstallerSet.prepend(NamedGemPreference)
  end
end
