# frozen_string_literal: true

module Garv
  module Gems
    # Works out which gems "garv build" takes in. They go into one folder of gems inside the executable.
    module Packing
      # copies and texts say what each name in that folder holds: a file or folder of this machine, or a String.
      # files and load_path are the program's own, and keep their places; rewritten has new texts for some such files.
      # writable are folders that stay outside, and directory is the one to run in. missing are the features that nothing has.
      Plan = Struct.new(:copies, :texts, :rewritten, :files, :load_path, :writable, :environment, :directory, :missing)

      RAILS_FILES = %w[{app,config,db,lib,public,vendor/javascript}/**/* config.ru Rakefile public/assets/.*manifest*.json].freeze

      class << self
        # Returns the Plan, as JSON, for a program that requires features. Its gemfile is "" if it has none.
        def plan(gemfile, *features)
          plan = Plan.new({}, {}, {}, [], [], [], {})
          specs = gemfile.empty? ? activated_by(features) : bundled_by(gemfile, plan)
          specs.reject(&:default_gem?).each { add_installed(it, plan) }
          plan.missing = features.reject { found?(it) }
          require "json"
          JSON.generate(plan.to_h)
        end

        private

        def found?(feature) = $LOADED_FEATURES.include?("#{feature}.rb") || $LOAD_PATH.resolve_feature_path(feature)

        # Every dependency is settled now, since the executable will have just one version of each gem.
        def activated_by(features)
          features.each do |feature|
            name, = BUILT_IN.find { |_, _, main, whole| !whole && "#{feature}/".start_with?("#{main}/") }
            next Gem.activate_if_newer(name) if name && found?(feature)

            Gem.try_activate(feature) unless found?(feature)
          end
          loop do
            needs = Gem.loaded_specs.values.flat_map(&:runtime_dependencies)
            open = needs.find { !Gem.loaded_specs.key?(it.name) && it.matching_specs.any? } or return Gem.loaded_specs.values
            open.to_spec.activate
          end
        end

        def bundled_by(gemfile, plan)
          ENV["BUNDLE_GEMFILE"] = gemfile
          require "bundler"
          specs = Bundler.setup.specs.reject { it.name == "bundler" }
          plan.files.push(gemfile, Bundler.default_lockfile.to_s)
          plan.environment["BUNDLE_WITHOUT"] = Bundler.settings[:without].join(":")
          add_packagers(plan)
          add_rails(File.dirname(gemfile), plan) if specs.any? { it.name == "railties" }
          from_folders, installed = specs.partition { it.source.is_a?(Bundler::Source::Path) }
          from_folders.each { add_checkout(it, plan) }
          installed
        end

        # The program may well call Bundler.require, so it gets the real thing.
        def add_packagers(plan)
          home = "rubygems/rubygems-update-#{Gem::VERSION}"
          { "rubygems" => [Gems.rubygems_lib, "lib"], "bundler" => [Gems.bundler_lib, "bundler/lib"] }.each do |name, (lib, place)|
            [name, "#{name}.rb"].each { plan.copies["#{home}/#{place}/#{it}"] = File.join(lib, it) }
          end
          Scaffold.default_gems.each { |name, text| plan.texts["#{Scaffold::IN_EXECUTABLE}/#{name}"] = text }
        end

        # Rails loads its files by convention, so no require names them. The keys to its credentials stay behind.
        def add_rails(root, plan)
          return unless File.file?(File.join(root, "config/application.rb"))

          files = Dir.glob(RAILS_FILES, base: root).grep_v(%r{\Aconfig/.*\.key\z|\.sqlite3(-\w+)?\z}).map { File.join(root, it) }
          plan.files.concat(files.select { File.file?(it) })
          plan.writable.concat(%w[log storage tmp].map { File.join(root, it) })
          plan.directory = root
        end

        def add_checkout(spec, plan)
          if spec.source.is_a?(Bundler::Source::Git)
            plan.copies["bundler/gems/#{spec.source.install_path.basename}"] = spec.source.install_path.to_s
          else
            # As Ruby, a gemspec may run git or read files that stay behind. Bundler also takes one in YAML.
            plan.rewritten[spec.loaded_from] = spec.to_yaml if File.file?(spec.loaded_from)
            plan.files.push(*spec.full_require_paths, *spec.files.map { File.join(spec.full_gem_path, it) })
            plan.files.select! { File.exist?(it) }
            plan.load_path.concat(spec.full_require_paths)
          end
        end

        def add_installed(spec, plan)
          plan.copies["gems/#{spec.full_name}"] = spec.full_gem_path
          plan.copies["specifications/#{spec.full_name}.gemspec"] = spec.loaded_from if File.file?(spec.loaded_from)
        end
      end
    end
  end
end
