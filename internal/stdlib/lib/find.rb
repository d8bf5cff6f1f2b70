# frozen_string_literal: true

# Walks a tree of directories from the top, in order of name.
module Find
  VERSION = "0.2.0"

  UNREADABLE = [Errno::ENOENT, Errno::EACCES, Errno::ENOTDIR, Errno::ELOOP, Errno::ENAMETOOLONG, Errno::EINVAL].freeze
  private_constant :UNREADABLE

  module_function

  def find(*roots, ignore_error: true)
    return enum_for(:find, *roots, ignore_error:) unless block_given?

    pending = roots.map { File.exist?(it) ? File.path(it).dup : raise(Errno::ENOENT, File.path(it)) }.reverse
    while (path = pending.pop)
      catch(:prune) do
        yield path.dup
        begin
          next unless File.lstat(path).directory?

          names = Dir.children(path, encoding: (path.encoding unless path.encoding == Encoding::US_ASCII))
          pending.concat(names.sort.reverse.map { File.join(path, it) })
        rescue *UNREADABLE
          raise unless ignore_error
        end
      end
    end
  end

  # Skips what lies under the path that find has just yielded.
  def prune = throw(:prune)
end
