# frozen_string_literal: true

module FileUtils
  # The work behind the commands, on single paths and the trees under them. It never follows a link.
  module Tree
    module_function

    def paths(list) = [list].flatten.map { File.path(it) }
    def children(path) = Dir.children(path).map { File.join(path, it) }
    def same_entry?(one, other) = File.expand_path(one) == File.expand_path(other)
    def check_distinct(from, to) = File.identical?(from, to) && raise(ArgumentError, "same file: #{from} and #{to}")

    def forgiving(force)
      yield
    rescue SystemCallError
      raise unless force
    end

    def walk(path, &block)
      yield path
      children(path).each { walk(it, &block) } if !File.symlink?(path) && File.directory?(path)
    end

    def make_directory(path, mode)
      Dir.mkdir(path, mode || 0o777)
      File.chmod(mode, path) if mode
    end

    def make_path(path, mode)
      return if File.directory?(path)

      make_path(File.dirname(path), mode) unless File.dirname(path) == path
      begin
        make_directory(path, mode)
      rescue SystemCallError
        raise unless File.directory?(path) # another process may have made it
      end
    end

    def remove_empty(path)
      path = File.dirname(path) while Dir.rmdir(path)
    rescue Errno::ENOTEMPTY, Errno::EINVAL, Errno::ENOENT, Errno::EBUSY
      nil
    end

    def remove(path, force)
      forgiving(force) do
        next File.unlink(path) unless File.lstat(path).directory?

        children(path).each { remove(it, force) }
        Dir.rmdir(path)
      end
      nil
    end

    def seal(directory)
      File.open(directory, File::RDONLY | File::NOFOLLOW) do |handle|
        handle.chown(Process.euid, -1)
        handle.chmod(0o700)
      end
    end

    def move(from, to)
      raise Errno::EEXIST, to if File.directory?(to) && !File.symlink?(to)

      File.rename(from, to)
    rescue Errno::EXDEV
      copy(from, to, true, true)
      remove(from, false)
    end

    def copy_file(from, to, preserve)
      check_distinct(from, to)
      File.open(from, "rb") do |input|
        stat = input.stat
        raise Errno::EISDIR, from if stat.directory?

        File.open(to, "wb", stat.mode) { IO.copy_stream(input, it) }
        copy_metadata(stat, to) if preserve
      end
      nil
    end

    def copy(from, to, preserve, replace)
      stat = File.lstat(from)
      File.unlink(to) if replace && (File.file?(to) || File.symlink?(to))
      case stat.ftype
      when "file" then copy_file(from, to, false)
      when "link" then File.symlink(File.readlink(from), to)
      when "fifo" then File.mkfifo(to, stat.mode)
      when "directory" then mirror(from, to) { |inner, twin| copy(inner, twin, preserve, replace) }
      else raise "cannot handle #{stat.ftype} file: #{from}"
      end
      copy_metadata(stat, to) if preserve && !stat.symlink?
      nil
    end

    def link(from, to, replace)
      return mirror(from, to) { |inner, twin| link(inner, twin, replace) } if File.lstat(from).directory?

      File.unlink(to) if replace && File.file?(to)
      File.link(from, to)
    end

    # Makes the directory to, and yields each entry of from with its place there.
    def mirror(from, to)
      if File.join(File.realdirpath(to), "").start_with?(File.join(File.realpath(from), ""))
        raise ArgumentError, "cannot copy directory #{from} to itself #{to}"
      end

      Dir.mkdir(to) unless File.directory?(to)
      children(from).each { yield it, File.join(to, File.basename(it)) }
    end

    def copy_metadata(stat, path)
      File.utime(stat.atime, stat.mtime, path)
      File.chown(stat.uid, stat.gid, path)
      File.chmod(stat.mode, path)
    rescue Errno::EPERM, Errno::EACCES
      File.chmod(stat.mode & 0o1777, path) # set-id bits must not pass to another owner
    end
  end
  private_constant :Tree
end
