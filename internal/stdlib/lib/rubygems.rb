# frozen_string_literal: true

# Finds and activates the gems that are installed under GEM_HOME and GEM_PATH. It installs nothing.
module Gem
  VERSION = "4.0.6"

  %i[Version Requirement Specification Deprecate].each { autoload it, File.join(__dir__, "rubygems/#{it.downcase}.rb") }

  class Exception < RuntimeError; end
  class GemNotFoundException < Gem::Exception; end

  class LoadError < ::LoadError
    attr_accessor :name, :requirement
  end

  class MissingSpecError < LoadError; end
  class MissingSpecVersionError < MissingSpecError; end
  class ConflictError < LoadError; end

  # The platform that a gem is built for. Only those of plain Ruby run here.
  Platform = Struct.new(:cpu, :os) do
    def self.local = new(*RUBY_PLATFORM.split("-", 2))
    def to_s = to_a.compact.join("-")
  end
  Platform::RUBY = "ruby"
  Platform::CURRENT = "current"

  # A need for some versions of a gem.
  class Dependency
    attr_reader :name, :requirement, :type

    def initialize(name, *requirements)
      @name = name
      @type = requirements.last.is_a?(Symbol) ? requirements.pop : :runtime
      @requirement = Requirement.create(*requirements)
    end

    def runtime? = type == :runtime
    def match?(name, version) = self.name == name && requirement.satisfied_by?(Version.new(version))
    def matching_specs = Specification.find_all_by_name(name, requirement)
    def to_spec = Specification.find_by_name(name, requirement)
    def to_s = "#{name} (#{requirement}#{", #{type}" unless runtime?})"
  end

  class << self
    def path = ENV.values_at("GEM_HOME", "GEM_PATH").compact.flat_map { it.split(File::PATH_SEPARATOR) }.reject(&:empty?).uniq
    def dir = ENV.fetch("GEM_HOME") { default_dir }
    def default_dir = File.join(RbConfig::CONFIG["libdir"], "garv/gems")
    def bindir = File.join(dir, "bin")
    def user_home = Dir.home
    def ruby = RbConfig.ruby
    def ruby_engine = RUBY_ENGINE
    def ruby_version = Version.new(RUBY_VERSION)
    def rubygems_version = Version.new(VERSION)
    def win_platform? = false
    def java_platform? = false
    def loaded_specs = @loaded_specs ||= {}
    def clear_paths = Specification.reset
    alias refresh clear_paths

    # Every script that RubyGems installs calls this, which acts only if the variable is set.
    def use_gemdeps(file = ENV.fetch("RUBYGEMS_GEMDEPS", nil))
      raise NotImplementedError, "garv does not resolve a Gemfile" if file
    end

    # Implements Kernel#gem. A library that is built in needs no gem, whatever version is asked for.
    def activate(name, *requirements)
      name, requirements = name.name, name.requirement if name.is_a?(Dependency)
      requirement = Requirement.create(*requirements)
      active = loaded_specs[name]
      if active && !requirement.satisfied_by?(active.version)
        raise ConflictError, "can't activate #{name} (#{requirement}), already activated #{active.full_name}"
      end
      return false if active || (built_in?(name) && Specification.find_all_by_name(name, requirement).all? { it.extensions.any? })

      Specification.find_by_name(name, requirement).activate
    end

    # Activates the newest gem that has a file to require, and reports whether there was a new one.
    def try_activate(feature) = Specification.find_inactive_by_path(feature)&.activate || false

    def find_files(pattern, load_path = true) = files_among(Specification.to_a, pattern, load_path)
    def find_latest_files(pattern, load_path = true) = files_among(Specification.latest_specs, pattern, load_path)

    def bin_path(name, program, *requirements)
      found = (loaded_specs[name] || Specification.find_by_name(name, *requirements)).bin_file(program)
      File.file?(found) ? found : raise(GemNotFoundException, "can't find gem #{name} with executable #{program}")
    end

    def activate_bin_path(name, program = name, *requirements)
      activate(name, *requirements)
      bin_path(name, program, *requirements)
    end

    def activate_and_load_bin_path(...) = load(activate_bin_path(...))

    private

    def built_in?(name)
      [name, name.tr("-", "/")].any? { $LOADED_FEATURES.include?("#{it}.rb") || $LOAD_PATH.resolve_feature_path(File.join(__dir__, it)) }
    end

    def files_among(specs, pattern, load_path)
      directories = (load_path ? $LOAD_PATH.map { File.expand_path(it) } : []) | specs.flat_map(&:full_require_paths)
      directories.flat_map { |base| Dir.glob("#{pattern}{,.rb}", base:).map { File.join(base, it) } }.select { File.file?(it) }.uniq
    end
  end
end
