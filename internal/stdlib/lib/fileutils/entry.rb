# frozen_string_literal: true

module FileUtils
  # A path under a root, for programs that walk a tree themselves, as RubyGems does.
  class Entry_
    attr_reader :prefix, :rel

    def initialize(root, rel = nil, dereference = false)
      @prefix, @rel, @dereference = File.path(root), rel, dereference
    end

    def path = rel ? File.join(prefix, rel) : prefix
    def inspect = "#<#{self.class} #{path}>"
    def dereference? = @dereference
    def stat = File.stat(path)
    def lstat = dereference? ? stat : File.lstat(path)
    def stat! = Tree.forgiving(true) { stat }
    def lstat! = Tree.forgiving(true) { lstat }
    def exist? = !lstat!.nil?
    def door? = false
    %i[file? directory? symlink? chardev? blockdev? socket? pipe?].each { |test| define_method(test) { lstat!&.public_send(test) } }

    def entries = Dir.children(path, encoding: path.encoding).map { self.class.new(prefix, rel ? File.join(rel, it) : it) }
    def preorder_traverse(&visit) = wrap_traverse(visit, proc {})
    alias traverse preorder_traverse
    def postorder_traverse(&visit) = wrap_traverse(proc {}, visit)

    def wrap_traverse(before, after)
      before.call(self)
      entries.each { it.wrap_traverse(before, after) } if directory?
      after.call(self)
    end

    def chmod(mode) = Mode.change(mode, path)
    def chown(user, group) = File.lchown(user, group, path)
    def remove = directory? ? remove_dir1 : remove_file
    def remove_dir1 = Dir.rmdir(path)
    def remove_file = File.unlink(path)
    def link(target) = directory? ? Tree.make_twin(path, target) : File.link(path, target)
    def copy(target) = Tree.copy_node(path, target, lstat)
    def copy_file(target) = Tree.copy_file(path, target, false)
    def copy_metadata(target) = Tree.copy_metadata(lstat, target)
  end
end
