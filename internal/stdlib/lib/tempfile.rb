# frozen_string_literal: true

require "delegate"
require "tmpdir"

# A File with a new name, which is deleted when the object is collected or the program ends.
class Tempfile < DelegateClass(File)
  VERSION = "0.3.1"

  # Owns the file on disk. Copies of a Tempfile share one, so the file lasts as long as any of them.
  class Lease
    def self.cleaner(path) = proc { remove(path) }

    def self.remove(path)
      File.unlink(path)
    rescue Errno::ENOENT
      nil # the program has moved or deleted it
    end

    def initialize(path)
      @path = File.absolute_path(path)
      ObjectSpace.define_finalizer(self, Lease.cleaner(@path))
    end

    def release
      Lease.remove(@path)
      ObjectSpace.undefine_finalizer(self)
    end
  end
  private_constant :Lease

  class << self
    def open(*, **)
      file = new(*, **)
      block_given? ? yield(file) : file
    ensure
      file&.close if block_given?
    end

    # Makes a plain File. With a block, it is deleted afterwards; an anonymous one has no name from the start.
    def create(name = "", directory = nil, mode: 0, anonymous: false, max_try: nil, **options)
      file = nil
      path = Dir::Tmpname.create(name, directory, max_try:) do |candidate|
        file = File.open(candidate, mode | File::RDWR | File::CREAT | File::EXCL, **options, perm: 0o600)
      end
      file = unnamed(file, **options) if anonymous
      return file unless block_given?

      begin
        yield file
      ensure
        file.close
        Lease.remove(path) unless anonymous
      end
    end

    private

    def unnamed(file, **options)
      File.unlink(file.path)
      path = File.join(File.dirname(file.path), "")
      File.new(file.fileno, File::RDWR, **options.except(:perm), path:).tap { file.autoclose = false }
    rescue SecurityError # an embedded VM under a root has no descriptors by number
      file
    end
  end

  def initialize(name = "", directory = nil, mode: 0, **options)
    ::Kernel.warn("Tempfile.new doesn't call the given block.", uplevel: 1) if defined?(yield)
    @mode = mode | File::RDWR
    @options = options.except(:max_try, :perm)
    super(Tempfile.create(name, directory, mode:, **options, anonymous: false))
    @lease = Lease.new(__getobj__.path)
  end

  def open
    _close
    __setobj__(File.open(__getobj__.path, @mode, **@options))
  end

  def close(delete = false)
    _close
    unlink if delete
  end

  def close! = close(true)
  def path = (__getobj__.path unless @unlinked)

  def unlink
    return unless path

    @lease.release
    @unlinked = true
  end
  alias delete unlink

  def size = closed? ? File.size(__getobj__.path) : __getobj__.size
  alias length size

  def inspect = "#<#{self.class}:#{path}#{" (closed)" if closed?}>"
  alias to_s inspect

  protected

  def _close = __getobj__.close
end
