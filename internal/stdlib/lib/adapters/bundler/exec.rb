# frozen_string_literal: true

module Garv
  module Gems
    # Has "bundle exec" load a script of ours, as it does one of "ruby", and not start and set up a second process.
    module OwnShebang
      private

      def ruby_shebang?(file) = super || File.binread(file, 200).to_s.start_with?("#!/usr/bin/env #{File.basename(Gem.ruby)}\n")
    end

    Bundler::CLI::Exec.prepend(OwnShebang)
  end
end
