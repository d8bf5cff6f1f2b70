# frozen_string_literal: true

# Temporary directories.

autoload :FileUtils, "fileutils"
autoload :Etc, "etc"

class Dir
  # Makes up names for temporary files.
  module Tmpname
    UNUSABLE_CHARS = "^,-.0-9A-Z_a-z~"

    # Where to look for a directory: a variable's name, or a description with a path.
    TMPDIR_CANDIDATES = ["TMPDIR", "TMP", "TEMP", ["system temporary path", "/tmp"], %w[/tmp /tmp], %w[. .]].freeze

    # An embedded VM may have files, yet no environment and no process. The block then gives nil.
    private_class_method def self.if_granted
      yield
    rescue SecurityError
      nil
    end

    module_function

    def tmpdir = Dir.tmpdir

    # Yields new paths until the block does not fail with EEXIST, and returns the last.
    def create(name, directory = nil, max_try: nil, **options)
      prefix, suffix = Array.try_convert(name) || [name]
      prefix, suffix = { prefix:, suffix: suffix || "" }.map do |role, part|
        text = String.try_convert(part) or raise ArgumentError, "unexpected #{role}: #{part.inspect}"
        text.delete(UNUSABLE_CHARS)
      end
      parent = directory ? File.path(directory) : tmpdir
      raise ArgumentError, "empty parent path" if parent.empty?

      pid = Tmpname.__send__(:if_granted) { Process.pid } || 0
      (0...max_try).each do |retries|
        unique = [Time.now.strftime("%Y%m%d"), pid, Random.urandom(4).unpack1("L").to_s(36), *retries.nonzero?].join("-")
        yield path = File.join(parent, "#{prefix}#{unique}#{suffix}"), retries.nonzero?, options, directory
        return path
      rescue Errno::EEXIST
        next
      end
      raise "cannot generate temporary name using '#{name}' under '#{parent}'"
    end
  end

  def self.tmpdir
    Tmpname::TMPDIR_CANDIDATES.each do |name, given|
      given ||= Tmpname.__send__(:if_granted) { ENV.fetch(name, nil) }
      next if given.nil? || given.empty? || !File.exist?(path = File.expand_path(given))

      problem = if !File.directory?(path) then "is not a directory"
                elsif !File.writable?(path) then "is not writable"
                elsif File.world_writable?(path) && !File.sticky?(path) then "is world-writable"
                end
      problem ? warn("#{name} #{problem}: #{path}") : (return path)
    end
    raise ArgumentError, "could not find a temporary directory"
  end

  def self.mktmpdir(name = nil, parent = nil, **)
    path = Tmpname.create(name || "d", parent, **) { |candidate| mkdir(candidate, 0o700) }
    return path unless block_given?

    begin
      yield path.dup
    ensure
      FileUtils.remove_entry(path)
    end
  end
end
