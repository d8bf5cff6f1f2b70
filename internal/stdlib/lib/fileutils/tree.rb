# frozen_string_literal: true

module FileUtils
  # The work behind the commands, on single paths and the trees under them. It never follows a link.
  module Tree
    module_function

    def paths(list) = [list].flatten.map { File.path(it) }
    def children(path) = Dir.children(path, encoding: path.encoding).map { File.join(path, it) }
    def check_distinct(from, to) = File.identical?(from, to) && raise(ArgumentError, "same file: #{from} and #{to}")

    # Returns the absolute path of the name itself: links are followed on the way to it, as far as it exists.
    def entry(path)
      parent, name = File.split(path)
      return File.realpath(path) if %w[. .. /].include?(name) && File.exist?(path)

      File.join(File.exist?(parent) ? File.realpath(parent) : entry(parent), name)
    end

    def same_entry?(one, other) = entry(one) == entry(other)

    # Tells whether removing the name to would take away what from stands for. A second hard link would not.
    def rests_on?(from, to)
      return true if same_entry?(from, to)

      File.identical?(from, to) && !File.symlink?(to) && (File.stat(to).nlink == 1 || File.realpath(from) == entry(to))
    end

    def make_room(from, to)
      return unless File.symlink?(to) || (File.exist?(to) && !File.directory?(to))
      raise ArgumentError, "same file: #{from} and #{to}" if rests_on?(from, to)

      File.unlink(to)
    end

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
    end

    def check_parent(path)
      stat = File.stat(File.dirname(File.expand_path(path)))
      return if stat.sticky? || !stat.world_writable?

      raise ArgumentError, "parent directory is world writable, FileUtils#remove_entry_secure does not work; " \
                           "abort: #{path.inspect} (parent directory mode #{stat.mode.to_s(8)})"
    end

    def seal(directory)
      File.open(directory, File::RDONLY | File::NOFOLLOW) do |handle|
        handle.chown(Process.euid, -1)
        handle.chmod(0o700)
      end
    end

    # Between file systems it copies, and then yields to have the original removed.
    def move(from, to)
      raise Errno::EEXIST, to if File.directory?(to) && !File.symlink?(to)
      File.stat(to) if File.symlink?(to) && same_entry?(from, to) # a link in a loop

      File.rename(from, to)
    rescue Errno::EXDEV
      copy(from, to, true, true)
      yield
    end

    def copy_file(from, to, preserve)
      check_distinct(from, to)
      File.open(from, "rb") do |input|
        stat = input.stat
        raise Errno::EISDIR, from if stat.directory?

        File.open(to, "wb", stat.mode) { IO.copy_stream(input, it) }
        copy_metadata(stat, to) if preserve
      end
    end

    def copy(from, to, preserve, replace)
      stat = File.lstat(from)
      make_room(from, to) if replace && !stat.directory?
      copy_node(from, to, stat)
      children(from).each { copy(it, File.join(to, File.basename(it)), preserve, replace) } if stat.directory?
      copy_metadata(stat, to) if preserve
    end

    def copy_node(from, to, stat)
      case stat.ftype
      when "file" then copy_file(from, to, false)
      when "link" then File.symlink(File.readlink(from), to)
      when "fifo" then File.mkfifo(to, stat.mode)
      when "directory" then make_twin(from, to)
      when "socket" then make_socket(to, stat.mode)
      else raise "cannot handle device file"
      end
    end

    def make_socket(path, mode)
      require "socket"
      UNIXServer.new(path).close
      File.chmod(mode, path)
    end

    def make_twin(from, to)
      if File.join(File.realdirpath(to), "").start_with?(File.join(File.realpath(from), ""))
        raise ArgumentError, "cannot copy directory #{from} to itself #{to}"
      end

      Dir.mkdir(to) unless File.directory?(to)
    end

    def link(from, to, replace)
      if File.lstat(from).directory?
        make_twin(from, to)
        children(from).each { link(it, File.join(to, File.basename(it)), replace) }
      else
        make_room(from, to) if replace
        File.link(from, to)
      end
      nil
    end

    def copy_metadata(stat, path)
      return forgiving(true) { File.lchown(stat.uid, stat.gid, path) && nil } if stat.symlink?

      File.utime(stat.atime, stat.mtime, path)
      begin
        File.chown(stat.uid, stat.gid, path)
        File.chmod(stat.mode, path)
      rescue Errno::EPERM, Errno::EACCES
        File.chmod(stat.mode & 0o1777, path) # set-id bits must not pass to another owner
      end
    end
  end
  private_constant :Tree
end
