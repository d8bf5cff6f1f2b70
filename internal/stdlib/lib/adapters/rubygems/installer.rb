# frozen_string_literal: true

module Garv
  module Gems
    # RubyGems knows a command that it has installed by the "ruby" in its first line, and would refuse to replace ours.
    module OwnCommands
      def check_executable_overwrite(name)
        path = File.join(bin_dir, formatted_program_filename(name))
        super unless File.file?(path) && File.binread(path, 1000)&.include?("The application '#{spec.name}' is installed as part of a gem")
      end
    end

    Gem::Installer.prepend(OwnCommands)
  end
end
