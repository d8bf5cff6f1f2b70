# frozen_string_literal: true

require_relative "../garv/gems"

# Tells RubyGems where gems go, which libraries are built in, and that nothing is ever compiled.
module Garv
  module Gems
    # For Gem itself.
    module Places
      def default_dir = Gems.default_home
      def user_dir = default_dir
      def default_path = [default_dir]
      def default_bindir = File.join(default_dir, "bin")
      def default_specifications_dir = File.join(Scaffold.path, "specifications/default")

      # Documentation takes twenty times as long as the install, and the newest rdoc, which a bundle may bring, cannot load.
      def platform_defaults = { "install" => "--no-document", "update" => "--no-document" }

      # A folder of gems may be shared with CRuby, which must not take what garv leaves there for a build of its own.
      def extension_api_version = "#{ruby_api_version}-garv"
    end

    # For a gem's specification. Whether its extension works does not depend on who has installed it.
    module NothingToBuild
      def missing_extensions? = false
    end

    # For Gem::Ext::Builder. Many gems fall back on Ruby code if they cannot load their extension, so all are installed.
    module Building
      def build_extensions
        return if @spec.extensions.empty?

        unless Gems.supplied?(@spec.name)
          say "#{@spec.full_name} has a C extension, which garv cannot run: only its Ruby code is installed."
        end
        # require finds an empty file where the extension would be, and so knows which gem to blame.
        [@spec.gem_build_complete_path, *extension_features.map { File.join(@spec.extension_dir, "#{it}.so") }].each do |path|
          FileUtils.mkdir_p(File.dirname(path))
          FileUtils.touch(path)
        end
      end

      private

      def extension_features
        scripts = @spec.extensions.map { File.join(@spec.full_gem_path, it) }.select { File.file?(it) }
        scripts.flat_map { File.binread(it).scan(%r{create_(?:rust_)?makefile[\s(]*["'](\w[\w/]*)["']}) }.flatten
      end
    end

    Gem.singleton_class.prepend(Places)
    [Gem::Specification, Gem::StubSpecification].each { it.prepend(NothingToBuild) }

    if PACKED
      %w[GEM_HOME GEM_PATH].each { ENV.delete(it) }
    else
      ours = File.join(Scaffold.path, "bin")
      others = ENV.fetch("PATH", "").split(File::PATH_SEPARATOR)
      ENV["PATH"] = [ours, *others, Gem.default_bindir].uniq.join(File::PATH_SEPARATOR) unless others.include?(ours)
    end
  end
end
