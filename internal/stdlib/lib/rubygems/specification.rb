# frozen_string_literal: true

module Gem
  # The description of a gem, and the catalogue of those that are installed.
  class Specification
    # An installed gem. The name of its directory says enough to search it; its gemspec is run only if more is asked.
    class Installed
      attr_reader :name, :version, :full_gem_path
      alias gem_dir full_gem_path

      def self.at(home, directory)
        found = directory.match(/\A(.+?)-(\d+(?:\.[0-9a-zA-Z]+)*)(?:-[a-z].*)?\z/)
        found && new(home, directory, found[1], Version.new(found[2]))
      end

      def initialize(home, directory, name, version)
        @home = File.expand_path(home)
        @full_gem_path = File.join(@home, "gems", directory)
        @name = name
        @version = version
      end

      def full_name = File.basename(full_gem_path)
      def loaded_from = File.join(@home, "specifications", "#{full_name}.gemspec")
      def activated? = equal?(Gem.loaded_specs[name])
      def bin_file(program) = File.join(full_gem_path, bindir, program)
      def inspect = "#<Gem::Specification name=#{name} version=#{version}>"

      def full_require_paths
        @full_require_paths ||= begin
          header = File.foreach(loaded_from, mode: "rb").first(2).last.to_s if File.file?(loaded_from)
          listed = header&.[](/\A# stub: \S+ \S+ \S+ (.+?)\r?$/, 1)&.force_encoding("UTF-8")&.split("\0") || require_paths
          built = Dir.glob("extensions/*/*/#{full_name}", base: @home).map { File.join(@home, it) }
          listed.map { File.expand_path(it, full_gem_path) } + built
        end
      end

      def contains_requirable_file?(feature)
        full_require_paths.product(["", ".rb", ".so"]).any? { |base, suffix| File.file?(File.join(base, feature + suffix)) }
      end

      # Puts the gem on the load path, after the gems that it needs. One that is not installed at all may
      # be part of Ruby itself, so it is left for require to find or miss.
      def activate
        return false if Gem.loaded_specs.key?(name)

        Gem.loaded_specs[name] = self
        runtime_dependencies.each { Gem.activate(it) if Specification.find_all_by_name(it.name).any? }
        $LOAD_PATH.concat(full_require_paths - $LOAD_PATH)
        true
      rescue Gem::LoadError
        Gem.loaded_specs.delete(name)
        raise
      end

      private

      def details = @details ||= Specification.load(loaded_from) || Specification.new(name, version)
      def method_missing(name, ...) = details.respond_to?(name) ? details.public_send(name, ...) : super
      def respond_to_missing?(name, _include_private) = details.respond_to?(name)
    end
    private_constant :Installed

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

      def find_by_name(name, *requirements)
        found = find_all_by_name(name, *requirements)
        found.find(&:activated?) || found.first || raise(missing(name, Requirement.create(*requirements)))
      end

      def find_by_path(feature) = installed.find { it.contains_requirable_file?(feature) }

      # A gem that is named like the feature is tried first, which spares reading all the others.
      def find_inactive_by_path(feature)
        stem = feature[/\A[a-z0-9]*/i]
        candidates = installed.reject { Gem.loaded_specs.key?(it.name) }.partition { it.name.start_with?(stem) }.flatten(1)
        candidates.find { it.contains_requirable_file?(feature) }
      end

      private

      # By name, and then the newest first, with prereleases last.
      def installed
        @installed = nil unless @homes == Gem.path
        @installed ||= (@homes = Gem.path).flat_map { |home| Dir.glob("*", base: File.join(home, "gems")).map { [home, it] } }
                                          .filter_map { Installed.at(*it) }.reject { Dir.empty?(it.full_gem_path) }
                                          .sort { |a, b| [a.name, rank(a), b.version] <=> [b.name, rank(b), a.version] }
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
