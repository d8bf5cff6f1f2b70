# frozen_string_literal: true

require_relative "garv/gems"

# The small RubyGems: it finds and activates installed gems, choosing versions as the real one does. Whatever
# else is asked of it loads the real one in its place, if that is installed.
module Gem
  VERSION = Garv::Gems::VERSION

  %i[Version Requirement Specification Deprecate].each { autoload it, File.join(__dir__, "rubygems/#{it.downcase}.rb") }

  class Exception < RuntimeError; end
  class GemNotFoundException < Gem::Exception; end

  class LoadError < ::LoadError
    attr_accessor :name, :requirement
  end

  class MissingSpecError < LoadError; end
  class MissingSpecVersionError < MissingSpecError; end
  class ConflictError < LoadError; end

  # The platform that a gem is built for.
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
    def path = Garv::Gems.path
    def dir = path.first || default_dir
    def default_dir = Garv::Gems.default_home
    alias user_dir default_dir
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
      ::Gem.use_gemdeps(file) if file && Garv::Gems.load_real_for("rubygems/request_set")
    end

    # Implements Kernel#gem.
    def activate(name, *requirements)
      name, requirements = name.name, name.requirement if name.is_a?(Dependency)
      return Garv::Gems.load_real && Kernel.instance_method(:gem).bind_call(self, name, *requirements.map(&:to_s)) if name == "bundler"

      requirement = Requirement.create(*requirements)
      active = loaded_specs[name] or return Specification.find_by_name(name, requirement).activate
      return false if requirement.satisfied_by?(active.version)

      raise LoadError, "can't activate #{name} (#{requirement}), already activated #{active.full_name}"
    end

    # Activates the best gem that has a file to require, and reports whether there was a new one.
    def try_activate(feature) = Specification.find_inactive_by_path(feature)&.activate || false

    # Before a built-in library is loaded: chooses between it and the installed gems of its name, once.
    def activate_if_newer(name) = !loaded_specs.key?(name) && Specification.find_by_name(name).activate

    def find_files(pattern, load_path = true) = files_among(Specification.to_a, pattern, load_path)
    def find_latest_files(pattern, load_path = true) = files_among(Specification.latest_specs, pattern, load_path)

    def bin_path(name, program, *requirements)
      return ::Gem.bin_path(name, program, *requirements) if name == "bundler" && Garv::Gems.load_real

      found = (loaded_specs[name] || Specification.find_by_name(name, *requirements)).bin_file(program)
      File.file?(found) ? found : raise(GemNotFoundException, "can't find gem #{name} with executable #{program}")
    end

    def activate_bin_path(name, program = name, *requirements)
      activate(name, *requirements)
      ::Gem.bin_path(name, program, *requirements)
    end

    def activate_and_load_bin_path(...) = load(activate_bin_path(...))

    def const_missing(name) = real? ? ::Gem.const_get(name) : super

    private

    def method_missing(name, ...) = real? ? ::Gem.public_send(name, ...) : super
    def real? = Garv::Gems.load_real || !equal?(::Gem)

    def files_among(specs, pattern, load_path)
      directories = (load_path ? $LOAD_PATH.map { File.expand_path(it) } : []) | specs.flat_map(&:full_require_paths)
      directories.flat_map { |base| Dir.glob("#{pattern}{,.rb}", base:).map { File.join(base, it) } }.select { File.file?(it) }.uniq
    end
  end
end
