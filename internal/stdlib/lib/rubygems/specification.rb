# frozen_string_literal: true

require_relative "installed"

module Gem
  # The description of a gem, and the catalogue of those that are installed.
  class Specification
    class << self
      include Enumerable

      def load(path) = (eval(File.read(path, encoding: "bom|utf-8"), TOPLEVEL_BINDING.dup, path) if File.file?(path))
      def reset = @installed = nil
      def each(&) = installed.each(&)
      def latest_specs(_prerelease = false) = installed.uniq(&:name)

      def find_all_by_name(name, *requirements)
        requirement = Requirement.create(*requirements)
        installed.select { it.name == name && requirement.satisfied_by?(it.version) }
      end

      # A prerelease is chosen only if one is asked for, or nothing else will do.
      def find_by_name(name, *requirements)
        requirement = Requirement.create(*requirements)
        found = find_all_by_name(name, requirement)
        found = found.sort_by.with_index { |spec, i| [spec.version, -i] }.reverse if requirement.prerelease?
        found.find(&:activated?) || (found.find(&:fits?) if found.size > 1) || found.first || raise(missing(name, requirement))
      end

      def find_by_path(feature) = installed.find { it.contains_requirable_file?(feature) }

      # A gem that is named like the feature is tried first, which spares reading all the others.
      def find_inactive_by_path(feature)
        stem = feature[/\A[a-z0-9]*/i]
        candidates = installed.reject { Gem.loaded_specs.key?(it.name) }.partition { it.name.start_with?(stem) }.flatten(1)
        first = candidates.find { it.contains_requirable_file?(feature) } or return
        candidates.find { it.name == first.name && it.contains_requirable_file?(feature) && it.fits? } || first
      end

      private

      # By name, and then the newest first, with prereleases last. A built-in library comes before a gem of its version.
      def installed
        @installed = nil unless @homes == Gem.path
        @installed ||= (Garv::Gems::BUILT_IN.map { |name, version| BuiltIn.new(name, version) } + on_disk(@homes = Gem.path))
                       .each_with_index.sort { |(a, i), (b, j)| [a.name, rank(a), b.version, i] <=> [b.name, rank(b), a.version, j] }
                       .map(&:first).uniq { [it.name, it.version] }
      end

      # A folder with no gemspec was unpacked by hand, or is what an interrupted install has left beside a good one.
      def on_disk(homes)
        all = homes.flat_map { |home| Dir.glob("*/", base: File.join(home, "gems")).filter_map { Installed.at(home, it.chop) } }
        all.group_by(&:name).flat_map do |_, versions|
          versions.select(&:described?).then { it.any? ? it : versions.reject { |gem| Dir.empty?(gem.full_gem_path) } }
        end
      end

      def rank(spec) = spec.version.prerelease? ? 1 : 0

      def missing(name, requirement)
        others = installed.select { it.name == name }.map(&:full_name)
        detail = others.empty? ? "among #{installed.size} total gem(s)" : "- did find: [#{others.join(",")}]"
        message = "Could not find '#{name}' (#{requirement}) #{detail}\nChecked in 'GEM_PATH=#{Gem.path.join(File::PATH_SEPARATOR)}'"
        (others.empty? ? MissingSpecError : MissingSpecVersionError).new(message).tap do |error|
          error.name = name
          error.requirement = requirement
        end
      end
    end

    LISTS = %i[authors licenses files test_files executables extensions extra_rdoc_files rdoc_options requirements cert_chain].freeze
    private_constant :LISTS

    attr_reader :version, :dependencies
    attr_accessor(*LISTS, :name, :summary, :description, :email, :homepage, :metadata, :date, :platform, :bindir, :require_paths,
                  :required_ruby_version, :required_rubygems_version, :rubygems_version, :specification_version,
                  :installed_by_version, :post_install_message, :signing_key, :autorequire, :original_platform)

    def initialize(name = nil, version = nil)
      LISTS.each { instance_variable_set(:"@#{it}", []) }
      @name = name
      self.version = version
      @dependencies = []
      @metadata = {}
      @platform = "ruby"
      @bindir = "bin"
      @require_paths = ["lib"]
      yield self if block_given?
    end

    def version=(version)
      @version = Version.create(version)
    end

    { author: :authors, license: :licenses, executable: :executables, require_path: :require_paths }.each do |one, list|
      define_method(one) { public_send(list).first }
      define_method(:"#{one}=") { |value| public_send(:"#{list}=", [value]) }
    end

    def full_name = "#{name}-#{version}"
    def add_dependency(name, *requirements) = dependencies << Dependency.new(name, *requirements)
    alias add_runtime_dependency add_dependency
    def add_development_dependency(name, *requirements) = add_dependency(name, *requirements, :development)
    def runtime_dependencies = dependencies.select(&:runtime?)
    def development_dependencies = dependencies.reject(&:runtime?)
  end
end
