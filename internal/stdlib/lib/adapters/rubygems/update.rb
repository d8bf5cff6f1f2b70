# frozen_string_literal: true

require_relative "../../garv/gems"

module Garv
  module Gems
    # Keeps "gem update" from replacing a release that works with one that cannot load here.
    module UpdatePreference
      def fetch_remote_gems(...) = super.reject { |release, _source| Gems.needs_c?(release.name, release.version) }
    end

    Gem::Commands::UpdateCommand.prepend(UpdatePreference)
  end
end
