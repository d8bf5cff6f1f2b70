# frozen_string_literal: true

require "monitor"
require_relative "period"

class Logger
  # Where a Logger writes: a stream, or a file that may be rotated by size or by date.
  class LogDevice
    include Period
    include MonitorMixin

    MODE = MODE_TO_OPEN = File::WRONLY | File::APPEND
    MODE_TO_CREATE = MODE | File::CREAT | File::EXCL

    attr_reader :dev, :filename

    def initialize(target = nil, reraise_write_errors: [], skip_header: false, **settings)
      super()
      @reraise_write_errors = reraise_write_errors
      @skip_header = skip_header
      @shift_age = 7
      @shift_size = 1 << 20
      @shift_period_suffix = "%Y%m%d"
      attach(target, **settings)
    end

    # In a trap, where no lock can be taken, it only warns.
    def write(text)
      forgiving("writing") do
        synchronize do
          forgiving("shifting") { rotate } if @filename
          @dev.write(text)
        end
      end
    end

    def close
      synchronize { @dev.close }
    rescue ThreadError
      @dev.close
    rescue IOError, SystemCallError
      nil
    end

    def reopen(target = nil, **settings)
      synchronize do
        target ||= @filename or next
        close if @filename
        attach(target, **settings)
      end
      self
    end

    private

    def attach(target, shift_age: nil, shift_size: nil, shift_period_suffix: nil, binmode: nil)
      @shift_age = shift_age || @shift_age
      @shift_size = shift_size || @shift_size
      @shift_period_suffix = shift_period_suffix || @shift_period_suffix
      @binmode = binmode unless binmode.nil?
      if target.respond_to?(:write) && target.respond_to?(:close)
        @dev = target
        @filename = path_of(target)
      else
        @dev = open_file(@filename = target)
      end
      @period_end = (next_rotate_time(File.mtime(@filename), @shift_age) if @filename && !@shift_age.is_a?(Integer))
    end

    def path_of(stream)
      stream.path if stream.respond_to?(:path) && stream.path && File.file?(stream.path)
    rescue SecurityError # an embedded VM may have streams, and no files
      nil
    end

    # Of several processes, only the one that creates the file writes its header.
    def open_file(path)
      created = begin
        File.open(path, MODE_TO_CREATE, binmode: @binmode)
      rescue Errno::EEXIST
        nil
      end
      file = created || File.open(path, MODE | File::CREAT, binmode: @binmode)
      file.sync = true
      add_log_header(file) if created && !@skip_header
      file
    end

    def add_log_header(file)
      file.write("# Logfile created on #{Time.now} by #{ProgName}\n") if file.size.zero?
    end

    # A program goes on even if its log cannot be written.
    def forgiving(action)
      yield
    rescue *@reraise_write_errors
      raise
    rescue StandardError => e
      warn("log #{action} failed. #{e}")
    end

    def rotate
      if @period_end
        replace_file { archive_period } if Time.now >= @period_end
      elsif @shift_age.positive? && @dev.stat.size > @shift_size
        replace_file { archive_numbered }
      end
    end

    # Another process may share the file, and may have rotated it already.
    def replace_file
      File.open(@filename, "a") do |lock|
        lock.flock(File::LOCK_EX)
        yield if File.identical?(@filename, @dev)
        before = @dev.stat
        fresh = open_file(@filename)
        @dev.close
        @dev = fresh
        take_over(before)
      end
      @period_end &&= next_rotate_time(Time.now, @shift_age)
    end

    def take_over(stat)
      @dev.chmod(stat.mode)
      @dev.chown(stat.uid, stat.gid)
    rescue Errno::EPERM, SecurityError
      nil # the new file is another user's, or stays ours
    end

    def archive_numbered
      names = [@filename, *(0..[@shift_age - 2, 0].max).map { "#{@filename}.#{it}" }]
      names.each_cons(2).reverse_each { |newer, older| File.rename(newer, older) if File.exist?(newer) }
    end

    def archive_period
      base = "#{@filename}.#{previous_period_end(Time.now, @shift_age).strftime(@shift_period_suffix)}"
      File.rename(@filename, (0..).lazy.map { it.zero? ? base : "#{base}.#{it}" }.find { !File.exist?(it) })
    end
  end
end
