# frozen_string_literal: true

require_relative "fileutils/tree"
require_relative "fileutils/plumbing"

# The shell's commands for files. With verbose: a command shows itself, and with noop: it does nothing else.
module FileUtils
  VERSION = "1.8.0"

  autoload :Mode, File.join(__dir__, "fileutils/mode.rb")
  autoload :Entry_, File.join(__dir__, "fileutils/entry.rb")
  private_constant :Mode
  %i[Verbose NoWrite DryRun].each { autoload it, File.join(__dir__, "fileutils/variants.rb") }

  include StreamUtils_
  extend StreamUtils_

  module_function

  def pwd = Dir.pwd

  def cd(directory, verbose: nil, &block)
    fu_command(verbose, nil, "cd", directory) { Dir.chdir(directory, &block) }.tap { fu_command(verbose && block, true, "cd -") }
  end

  def uptodate?(target, sources) = File.exist?(target) && sources.none? { File.exist?(it) && File.mtime(it) >= File.mtime(target) }

  def mkdir(list, mode: nil, noop: nil, verbose: nil)
    fu_each(verbose, noop, ["mkdir", mode && format("-m %03o", mode)], list) { Tree.make_directory(it, mode) }
  end

  def mkdir_p(list, mode: nil, noop: nil, verbose: nil)
    fu_each(verbose, noop, ["mkdir -p", mode && format("-m %03o", mode)], list) { Tree.make_path(it, mode) } || Tree.paths(list)
  end

  def rmdir(list, parents: nil, noop: nil, verbose: nil)
    fu_each(verbose, noop, ["rmdir", ("-p" if parents)], list) do |path|
      Dir.rmdir(path)
      Tree.remove_empty(File.dirname(path)) if parents
    end
  end

  def touch(list, noop: nil, verbose: nil, mtime: nil, nocreate: nil)
    fu_each(verbose, noop, ["touch", ("-c" if nocreate), mtime&.strftime("-t %Y%m%d%H%M.%S")], list) do |path|
      File.write(path, "", mode: "a") unless nocreate || File.exist?(path)
      File.utime(mtime, mtime, path)
    end
  end

  def ln(source, target, force: nil, noop: nil, verbose: nil)
    fu_pairs(verbose, noop, ["ln", ("-f" if force)], source, target, distinct: false) do |from, to|
      remove_file(to, true) if force && !Tree.rests_on?(from, to)
      File.link(from, to)
    end
  end

  def ln_s(source, target, force: nil, relative: false, target_directory: true, noop: nil, verbose: nil)
    return ln_sr(source, target, force:, target_directory:, noop:, verbose:) if relative

    flags = "-s#{"f" if force}#{"T" unless target_directory}"
    fu_pairs(verbose, noop, ["ln", flags], source, target, into: target_directory, distinct: false) do |from, to|
      remove_file(to, true) if force && !Tree.same_entry?(File.absolute_path(from, File.dirname(to)), to)
      File.symlink(from, to)
    end
  end

  def ln_sf(source, target, noop: nil, verbose: nil) = ln_s(source, target, force: true, noop:, verbose:)

  def ln_sr(source, target, target_directory: true, force: nil, noop: nil, verbose: nil)
    fu_pairs(false, false, [], source, target, into: target_directory, distinct: false) do |from, to|
      route = Pathname(Tree.entry(from)).relative_path_from(File.dirname(Tree.entry(to)))
      fu_command(verbose, true, "ln", "-s#{"f" if force}#{"T" unless target_directory}", route, to)
      ln_s(route, to, force:, target_directory: false, noop:)
    end
  end

  def cp(source, target, preserve: nil, noop: nil, verbose: nil)
    fu_pairs(verbose, noop, ["cp", ("-p" if preserve)], source, target) { |from, to| copy_file(from, to, preserve) }
  end

  def cp_r(source, target, preserve: nil, noop: nil, verbose: nil, dereference_root: true, remove_destination: nil)
    fu_pairs(verbose, noop, ["cp", "-r#{"p" if preserve}", ("--remove-destination" if remove_destination)], source, target) do |from, to|
      copy_entry(from, to, preserve, dereference_root, remove_destination)
    end
  end

  def cp_lr(source, target, noop: nil, verbose: nil, dereference_root: true, remove_destination: false)
    fu_pairs(verbose, noop, ["cp -lr", ("--remove-destination" if remove_destination)], source, target) do |from, to|
      link_entry(from, to, dereference_root, remove_destination)
    end
  end

  def mv(source, target, force: nil, noop: nil, verbose: nil, secure: nil)
    fu_pairs(verbose, noop, ["mv", ("-f" if force)], source, target) do |from, to|
      Tree.forgiving(force) { Tree.move(from, to) { secure ? remove_entry_secure(from, force) : remove_entry(from, force) } }
    end
  end

  def install(source, target, mode: nil, owner: nil, group: nil, preserve: nil, noop: nil, verbose: nil)
    words = ["install -c", ("-p" if preserve), mode && "-m #{Mode.show(mode)}", owner && "-o #{owner}", group && "-g #{group}"]
    fu_pairs(verbose, noop, words, source, target, create: true) do |from, to|
      stat = File.stat(from)
      next if File.exist?(to) && compare_file(from, to)

      remove_file(to, true)
      copy_file(from, to)
      File.utime(stat.atime, stat.mtime, to) if preserve
      File.chown(*Mode.ids(owner, group), to) if owner || group # first, since it clears the set-id bits
      File.chmod(Mode.apply(mode || stat.mode, from), to)
      nil
    end
  end

  def rm(list, force: nil, noop: nil, verbose: nil) = fu_each(verbose, noop, ["rm", ("-f" if force)], list) { remove_file(it, force) }
  def rm_f(list, noop: nil, verbose: nil) = rm(list, force: true, noop:, verbose:)
  def rm_rf(list, noop: nil, verbose: nil, secure: nil) = rm_r(list, force: true, noop:, verbose:, secure:)

  def rm_r(list, force: nil, noop: nil, verbose: nil, secure: nil)
    fu_each(verbose, noop, ["rm", force ? "-rf" : "-r"], list) { secure ? remove_entry_secure(it, force) : remove_entry(it, force) }
  end

  def chmod(mode, list, noop: nil, verbose: nil) = fu_each(verbose, noop, ["chmod", Mode.show(mode)], list) { Mode.change(mode, it) }

  def chmod_R(mode, list, noop: nil, verbose: nil, force: nil)
    fu_each(verbose, noop, ["chmod -R#{"f" if force}", Mode.show(mode)], list) do |root|
      Tree.walk(root) { |path| Tree.forgiving(force) { Mode.change(mode, path) } }
    end
  end

  def chown(user, group, list, noop: nil, verbose: nil)
    fu_each(verbose, noop, ["chown", Mode.show_owner(user, group)], list) { File.lchown(*Mode.ids(user, group), it) }
  end

  def chown_R(user, group, list, noop: nil, verbose: nil, force: nil)
    fu_each(verbose, noop, ["chown -R#{"f" if force}", Mode.show_owner(user, group)], list) do |root|
      ids = Mode.ids(user, group)
      Tree.walk(root) { |path| Tree.forgiving(force) { File.lchown(*ids, path) } }
    end
  end

  def copy_stream(source, target) = IO.copy_stream(source, target)

  # Without dereference, a link has nothing that a file could preserve.
  def copy_file(source, target, preserve = false, dereference = true)
    Tree.copy_file(File.path(source), File.path(target), preserve && (dereference || !File.symlink?(source)))
  end

  def copy_entry(source, target, preserve = false, dereference_root = false, remove_destination = false)
    Tree.copy(dereference_root ? File.realpath(source) : File.path(source), File.path(target), preserve, remove_destination)
  end

  def link_entry(source, target, dereference_root = false, remove_destination = false)
    Tree.link(dereference_root ? File.realpath(source) : File.path(source), File.path(target), remove_destination)
  end

  def remove_file(path, force = false) = Tree.forgiving(force) { File.unlink(path) }
  def remove_entry(path, force = false) = Tree.remove(File.path(path), force)

  def remove_dir(path, force = false)
    force || File.directory?(path) ? remove_entry(path, force) : raise(Errno::ENOTDIR, File.path(path))
  end

  # Shuts others out of each directory before it is read, so that nobody can swap an entry for a link meanwhile.
  def remove_entry_secure(path, force = false)
    path = File.path(path)
    Tree.forgiving(force) do
      Tree.check_parent(path) if File.lstat(path).directory?
      Tree.walk(path) { Tree.seal(it) if File.lstat(it).directory? }
      remove_entry(path, force)
    end
    nil
  end

  def compare_file(one, other)
    File.size(one) == File.size(other) && File.open(one, "rb") { |a| File.open(other, "rb") { |b| compare_stream(a, b) } }
  end

  def compare_stream(one, other)
    loop do
      block = one.read(1 << 16)
      return false unless block == other.read(1 << 16)
      return true unless block
    end
  end

  {
    pwd: %i[getwd], cd: %i[chdir], mkdir_p: %i[mkpath makedirs], ln: %i[link], ln_s: %i[symlink], cp: %i[copy], mv: %i[move],
    rm: %i[remove], rm_f: %i[safe_unlink], rm_rf: %i[rmtree], compare_file: %i[identical? cmp]
  }.each { |name, others| others.each { module_function alias_method(it, name) } }

  METHODS = singleton_methods(false).freeze

  # The keywords of each command.
  OPT_TABLE = METHODS.to_h { |name| [name.to_s, method(name).parameters.filter_map { |kind, key| key if kind == :key }] }.freeze

  class << self
    def commands = OPT_TABLE.keys
    def options = OPT_TABLE.values.flatten.uniq.map(&:to_s)
    def options_of(command) = OPT_TABLE.fetch(command.to_s).map(&:to_s)
    def have_option?(command, key) = OPT_TABLE.fetch(command.to_s) { raise ArgumentError, "no such method: #{command}" }.include?(key)
    def collect_method(key) = commands.select { have_option?(it, key) }
    def private_module_function(name) = private_class_method(module_function(name))
  end

  # What has no noop: or verbose: of its own.
  LOW_METHODS = (singleton_methods(false) - collect_method(:noop).map(&:to_sym)).freeze
end
