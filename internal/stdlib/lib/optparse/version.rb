# frozen_string_literal: true

require "optparse"

# What --version=NAME needs: the versions of the modules that a program has loaded.
class OptionParser
  class << self
    # Prints those of the named modules, or of "all", and exits. Returns false if it finds none.
    def show_version(*names)
      found = []
      search_const(Object, /\AV(?:ERSION|ersion)\z/) { |owner, _, version| found << [owner, version] } if names.include?("all")
      (names - ["all"]).each do |name|
        owner = each_const(name)
        constant = %i[Version VERSION].find { |candidate| owner.const_defined?(candidate, false) }
        found << [owner, owner.const_get(constant)] if constant
      rescue NameError
        next
      end
      found.each { |owner, version| puts version_line(owner, version) }
      found.any? && exit
    end

    def each_const(path, base = Object)
      path.split(%r{::|/}).inject(base) do |scope, name|
        known = scope.constants.find { |constant| constant.name.casecmp?(name) } if scope.is_a?(Module)
        known ? scope.const_get(known) : raise(NameError, path)
      end
    end

    # Yields the owner, name and value of each constant within a module whose name fits.
    def search_const(root, pattern)
      modules = [root]
      modules.each do |owner|
        owner.constants(false).each do |name|
          next if owner.autoload?(name)

          value = owner.const_get(name)
          yield owner, name, value if pattern === name.name
          modules << value if value.is_a?(Module) && !modules.include?(value)
        end
      end
    end

    private

    def version_line(owner, version)
      release = %i[Release RELEASE].find { |name| owner.const_defined?(name, false) }
      "#{ARGV.options.program_name}:#{" #{owner}" unless owner == Object} version #{Array(version).join(".")}" \
        "#{" (#{owner.const_get(release)})" if release}"
    end
  end
end
