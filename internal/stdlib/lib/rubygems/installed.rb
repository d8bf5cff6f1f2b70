# frozen_string_literal: true

module Gem
  # An installed gem. The name of its folder says enough to search it; its gemspec is run only if more is asked.
  #
  # Activating one puts it on the load path, and so too each dependency that only one version can meet. Where there is
  # a choice, it is left open until something of that gem is required, since a later gem may well narrow it.
  class Installed
    attr_reader :name, :version, :full_gem_path
    alias gem_dir full_gem_path

    def self.at(home, folder)
      found = folder.match(/\A(.+?)-(\d+(?:\.[0-9a-zA-Z]+)*)(?:-[a-z].*)?\z/)
      found && new(File.expand_path(home), folder, found[1], Version.new(found[2]))
    end

    # What the active gems need, and do not have yet.
    def self.open_needs = Gem.loaded_specs.values.flat_map(&:runtime_dependencies).reject { Gem.loaded_specs.key?(it.name) }

    def initialize(home, folder, name, version)
      @home = home
      @full_gem_path = File.join(home, "gems", folder)
      @name = name
      @version = version
    end

    def full_name = File.basename(full_gem_path)
    def base_dir = @home
    def doc_dir(*type) = File.join(@home, "doc", full_name, *type)
    def loaded_from = File.join(@home, "specifications", "#{full_name}.gemspec")
    def described? = File.file?(loaded_from)
    def default_gem? = false
    def activated? = full_name == Gem.loaded_specs[name]&.full_name
    def bin_file(program) = File.join(full_gem_path, bindir, program)
    def inspect = "#<Gem::Specification name=#{name} version=#{version}>"

    def full_require_paths
      @full_require_paths ||= begin
        header = File.foreach(loaded_from, mode: "rb").first(2).last.to_s if described?
        listed = header&.[](/\A# stub: \S+ \S+ \S+ (.+?)\r?$/, 1)&.force_encoding("UTF-8")&.split("\0") || require_paths
        built = Dir.glob("extensions/*/*/#{full_name}", base: @home).map { File.join(@home, it) }
        listed.map { File.expand_path(it, full_gem_path) } + built
      end
    end

    def contains_requirable_file?(feature)
      full_require_paths.product(["", ".rb", ".so"]).any? { |base, suffix| File.file?(File.join(base, feature + suffix)) }
    end

    # Whether it can stand beside the active gems, and meets all that they need of it.
    def fits? = conflicts.empty? && Installed.open_needs.all? { it.name != name || it.requirement.satisfied_by?(version) }

    def activate
      return false if activated?
      raise ConflictError, "Unable to activate #{full_name}, because #{conflicts.join(", ")}" if conflicts.any?

      Gem.loaded_specs[name] = self
      runtime_dependencies.each { meet(it) }
      $LOAD_PATH.concat(full_require_paths - $LOAD_PATH)
      true
    rescue Gem::LoadError
      Gem.loaded_specs.delete(name) if activated?
      raise
    end

    private

    def conflicts
      runtime_dependencies.filter_map do |need|
        active = Gem.loaded_specs[need.name]
        "#{active.full_name} conflicts with #{need}" if active && !need.requirement.satisfied_by?(active.version)
      end
    end

    # A gem that is not installed at all may be a part of Ruby itself, so that is left for require to find or miss.
    def meet(need)
      return if Gem.loaded_specs.key?(need.name) || Specification.find_all_by_name(need.name).empty?

      needs = Installed.open_needs.select { it.name == need.name }.flat_map { it.requirement.as_list }
      Specification.find_by_name(need.name, needs).activate if Specification.find_all_by_name(need.name, needs).size <= 1
    end

    def details = @details ||= (Specification.load(loaded_from) if described?) || Specification.new(name, version)
    def method_missing(name, ...) = details.respond_to?(name) ? details.public_send(name, ...) : super
    def respond_to_missing?(name, _include_private) = details.respond_to?(name)
  end

  # A library inside garv. It needs nothing, and is on the load path already.
  class BuiltIn < Installed
    def initialize(name, version) = super(File.dirname(__dir__), "#{name}-#{version}", name, Version.new(version))
    def described? = false
    def default_gem? = true
    def full_require_paths = []
  end

  private_constant :Installed, :BuiltIn
end
