# frozen_string_literal: true

require_relative "../../garv/gems"

module Garv
  module Gems
    # Has Bundler try last the releases that cannot load here. A locked one keeps its place.
    module BundlerPreference
      def sort_versions(package, ...)
        super.partition { it.version == package.locked_version || !Gems.needs_c?(package.name, it.version) }.flatten(1)
      end
    end

    Bundler::GemVersionPromoter.prepend(BundlerPreference)
  end
end
