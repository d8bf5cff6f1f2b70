# frozen_string_literal: true

# Temporary directories.

autoload :FileUtils, "fileutils"

class Dir
  # Makes up names for temporary files.
  module Tmpname
    module_function

    def tmpdir = Dir.tmpdir

    # Yields new paths until the block does not fail with EEXIST, and returns the last.
    def create(name, directory = nil, max_try: nil, **options)
      prefix, suffix = (name.is_a?(Array) ? name : [name]).zip(%w[prefix suffix]).first(2).map do |part, role|
        text = String.try_convert(part || "") or raise ArgumentError, "unexpected #{role}: #{part.inspect}"
        text.delete("^a-zA-Z0-9_.,~-")
      end
      parent = directory ? File.path(directory) : tmpdir
      raise ArgumentError, "empty parent path" if parent.empty?

      (1..max_try).each do |attempt|
        unique = "#{Time.now.strftime("%Y%m%d")}-#{Process.pid}-#{Random.urandom(4).unpack1("L").to_s(36)}"
        yield path = File.join(parent, "#{prefix}#{unique}#{suffix}"), (attempt - 1).nonzero?, options, directory
        return path
      rescue Errno::EEXIST
        next
      end
      raise "cannot generate temporary name using '#{name}' under '#{parent}'"
    end
  end

  def self.tmpdir
    candidates = ENV.slice("TMPDIR", "TMP", "TEMP").merge("/tmp" => "/tmp", "." => ".")
    candidates.each do |name, given|
      next if given.empty? || !File.exist?(path = File.expand_path(given))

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
