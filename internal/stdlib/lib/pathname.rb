# frozen_string_literal: true

# The methods of Pathname that need other libraries.
class Pathname
  SEPARATOR_PAT = %r{/}

  def self.mktmpdir
    require "tmpdir"
    block_given? ? Dir.mktmpdir { yield new(it) } : new(Dir.mktmpdir)
  end

  def find(ignore_error: true)
    return to_enum(:find, ignore_error:) unless block_given?

    require "find"
    Find.find(@path, ignore_error:) { yield self.class.new(@path == "." ? it.delete_prefix("./") : it) }
  end

  def rmtree(**)
    require "fileutils"
    FileUtils.rm_rf(@path, **)
    self
  end
end
