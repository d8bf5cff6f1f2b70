# frozen_string_literal: true

require "digest"

# A Hash in a file. It is read and changed only inside a transaction, which locks the file and writes all or nothing.
class PStore
  VERSION = "0.2.1"

  class Error < StandardError; end

  attr_accessor :ultra_safe

  def initialize(file, thread_safe = false)
    directory = File.dirname(file)
    raise Error, "directory #{directory} does not exist" unless File.directory?(directory)
    raise Error, "file #{file} not readable" if File.exist?(file) && !File.readable?(file)

    @filename, @thread_safe, @ultra_safe = file, thread_safe, false
    @lock = Thread::Mutex.new
  end

  def path = @filename
  def [](key) = readable[key]
  def delete(key) = writable.delete(key)
  def keys = readable.keys
  alias roots keys
  def key?(key) = readable.key?(key)
  alias root? key?

  def []=(key, value)
    writable[key] = value
  end

  def fetch(key, default = Error)
    readable.fetch(key) { default.equal?(Error) ? raise(Error, "undefined key '#{key}'") : default }
  end

  def commit = finish(true)
  def abort = finish(false)

  def transaction(read_only = false, &)
    raise Error, "nested transaction" if @lock.owned? || (@lock.locked? && !@thread_safe)

    @lock.synchronize do
      file = open_locked(read_only)
      run(file, read_only, &)
    ensure
      file&.close
    end
  end

  private

  # A subclass overrides these two to keep another format.
  def dump(table) = Marshal.dump(table)
  def load(content) = Marshal.load(content)

  def readable = @lock.locked? ? @table : raise(Error, "not in transaction")

  def writable
    table = readable
    @read_only ? raise(Error, "in read-only transaction") : table
  end

  def finish(keep)
    readable
    @keep = keep
    throw self
  end

  # Returns nil for a missing file that is only to be read.
  def open_locked(read_only)
    loop do
      file = File.new(path, read_only ? File::RDONLY : File::RDWR | File::CREAT, binmode: true)
      file.flock(read_only ? File::LOCK_SH : File::LOCK_EX)
      return file if File.identical?(file, path)

      file.close # another process replaced it while this one waited for the lock
    rescue Exception => e # rubocop:disable Lint/RescueException
      file&.close
      return nil if read_only && e.is_a?(Errno::ENOENT)

      raise
    end
  end

  def run(file, read_only)
    stored = file ? file.read : ""
    @table = stored.empty? ? {} : load(stored)
    raise Error, "PStore file seems to be corrupted." unless @table.is_a?(Hash)

    @read_only, @keep = read_only, true
    result = catch(self) { yield self }
    save(file, stored) if @keep && !read_only
    result
  end

  def save(file, stored)
    return if stored.empty? && @table.empty?

    content = dump(@table).b
    return if content == stored
    return replace_file(content, file.stat.mode) if ultra_safe

    file.rewind
    file.write(content)
    file.truncate(content.bytesize)
  end

  def replace_file(content, mode)
    temporary = "#{path}.tmp.#{Random.urandom(8).unpack1("H*")}"
    File.open(temporary, "wbx", mode) do |file|
      file.write(content)
      file.fsync
    end
    File.rename(temporary, path)
  ensure
    File.unlink(temporary) if temporary && File.exist?(temporary)
  end
end
