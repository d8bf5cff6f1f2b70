# frozen_string_literal: true

module Garv
  # Finds the real RubyGems and Bundler, and hands over to them from the small Gem of rubygems.rb.
  module Gems
    # The version of RubyGems that CRuby 4.0.6 has, and that is installed if the source offers it.
    VERSION = "4.0.16"

    # Releases that cannot load without a C extension, of gems whose earlier ones can. Rails depends on both.
    NEEDING_C = { "irb" => ">= 1.17.a", "rdoc" => ">= 8.a" }.freeze

    autoload :Bootstrap, File.join(__dir__, "bootstrap.rb")
    autoload :Packing, File.join(__dir__, "packing.rb")
    autoload :Scaffold, File.join(__dir__, "scaffold.rb")

    class << self
      # The folders with rubygems.rb and bundler.rb, once they are in use.
      attr_reader :rubygems_lib, :bundler_lib

      def version_of(name) = BUILT_IN.assoc(name)&.at(1)

      # Whether a gem with a C extension works here without it being built.
      def supplied?(name) = EXTENSIONS.include?(name) || !version_of(name).nil?

      def needs_c?(name, version) = NEEDING_C.key?(name) && Gem::Requirement.new(NEEDING_C[name]).satisfied_by?(version)

      # Where garv keeps the copies of RubyGems that it installs itself.
      def shelf = File.join(default_home, "rubygems")

      # Implements "garv gem" and "garv bundle".
      def run(command)
        $PROGRAM_NAME = command
        load_real(find || Bootstrap.new(command, ARGV).install)
        return load(Gem.activate_bin_path("bundler", "bundle", ENV.fetch("BUNDLER_VERSION", ">= 0.a"))) if command == "bundle"

        require "rubygems/gem_runner"
        Gem::GemRunner.new.run(ARGV.dup)
      end

      def packing_plan(...) = Packing.plan(...)

      # Is load_real for a feature that was not found. Without RubyGems, it says how to get that.
      def load_real_for(feature)
        return load_real(find) if find

        error = LoadError.new("cannot load such file -- #{feature} (RubyGems is not installed yet: \"garv gem env\" installs it)")
        error.instance_variable_set(:@path, feature)
        raise error
      end

      # Loads the RubyGems that is in, or belongs with, the folder lib. Reports whether it has.
      def load_real(lib = find)
        lib = find(lib && File.expand_path("../../lib", lib)) unless lib && rubygems?(lib)
        return false unless lib && take_over

        lib = Scaffold.extract(lib) if File.file?(File.join(lib, "fileutils.rb")) && $LOAD_PATH.none? { File.expand_path(it) == lib }
        @rubygems_lib = lib
        @bundler_lib = [File.expand_path("../bundler/lib", lib), lib].find { File.file?(File.join(it, "bundler.rb")) }
        ENV["GARV_RUBYGEMS"] = lib unless PACKED # for programs that this one starts
        active = step_aside
        # RubyGems puts each gem just before sitelibdir: after the program's own folders, and before its own.
        $LOAD_PATH.concat([RbConfig::CONFIG["sitelibdir"], lib, *bundler_lib].uniq - $LOAD_PATH)
        require File.join(lib, "rubygems.rb")
        active.each { |name, version| Gem::Specification.find_all_by_name(name, version).first&.activate unless Gem.loaded_specs[name] }
        true
      end

      # Returns the folder of the RubyGems to use, or nil.
      def find(*nearby)
        return if path.empty? # a VM that may not look
        return newest_copy if PACKED

        [*nearby, *$LOAD_PATH, ENV.fetch("GARV_RUBYGEMS", nil)].compact.map { File.expand_path(it) }.find { rubygems?(it) } || newest_copy
      end

      private

      def rubygems?(lib) = File.file?(File.join(lib, "rubygems/gem_runner.rb"))

      def newest_copy
        places = [shelf, *(path | [default_home]).map { File.join(it, "gems") }]
        copies = places.flat_map { |place| Dir.glob("rubygems-update-*/lib", base: place).map { File.join(place, it) } }
        copies.select { rubygems?(it) }.max_by { it[%r{([^/]*)/lib\z}, 1].scan(/\d+/).map(&:to_i) }
      end

      # Removes every trace of the small Gem, and returns the name and version of each gem that it had activated.
      def step_aside
        small = File.expand_path("../rubygems", __dir__)
        active = $LOADED_FEATURES.include?("#{small}.rb") ? Gem.loaded_specs.values.map { [it.name, it.version.to_s] } : []
        Object.send(:remove_const, :Gem) if Object.const_defined?(:Gem, false)
        $LOADED_FEATURES.reject! { it.start_with?(small) }
        Kernel.remove_method(:gem) if Kernel.private_method_defined?(:gem, false)
        active
      end
    end
  end
end
