# frozen_string_literal: true

class Logger
  # Where a Logger writes: a stream, or a file that may be rotated by size or by date.
  class LogDevice
    include MonitorMixin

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

    def write(text)
      synchronize do
        forgiving("shifting") { rotate } if @filename
        forgiving("writing") { @dev.write(text) }
      end
    end

    def close
      synchronize { @dev.close }
    rescue IOError, SystemCallError, ThreadError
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
        @filename = (target.path if target.respond_to?(:path) && target.path && File.file?(target.path))
      else
        @dev = open_file(@filename = target)
      end
      @period_end = (period_start(File.mtime(@filename), 1) if @filename && !@shift_age.is_a?(Integer))
    end

    def open_file(path)
      fresh = !File.exist?(path)
      File.open(path, @binmode ? "ab" : "a").tap do |file|
        file.sync = true
        add_log_header(file) if fresh && !@skip_header
      end
    end

    def add_log_header(file) = file.write("# Logfile created on #{Time.now} by #{ProgName}\n")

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
      elsif @shift_age.positive? && @dev.size > @shift_size
        replace_file { archive_numbered }
      end
    end

    # Another process may share the file, and may have rotated it already.
    def replace_file
      File.open(@filename, "a") do |lock|
        lock.flock(File::LOCK_EX)
        yield if File.identical?(@filename, @dev)
        mode = @dev.stat.mode
        @dev.close
        @dev = open_file(@filename)
        @dev.chmod(mode) if @dev.stat.owned?
      end
      @period_end &&= period_start(Time.now, 1)
    end

    def archive_numbered
      names = [@filename, *(0..[@shift_age - 2, 0].max).map { "#{@filename}.#{it}" }]
      names.each_cons(2).reverse_each { |newer, older| File.rename(newer, older) if File.exist?(newer) }
    end

    def archive_period
      base = "#{@filename}.#{(period_start(Time.now) - 1).strftime(@shift_period_suffix)}"
      File.rename(@filename, (0..).lazy.map { it.zero? ? base : "#{base}.#{it}" }.find { !File.exist?(it) })
    end

    # Returns the start of the period that time lies in, or of one that many periods later.
    def period_start(time, later = 0)
      days = case @shift_age.to_s
             when "now", "everytime" then return time
             when "daily" then later
             when "weekly" then (7 * later) - time.wday
             when "monthly" then return Time.new(time.year + ((time.month + later - 1) / 12), ((time.month + later - 1) % 12) + 1)
             else raise ArgumentError, "invalid :shift_age #{@shift_age.inspect}, should be daily, weekly, monthly, or everytime"
             end
      noon = Time.new(time.year, time.month, time.day, 12) + (days * 86_400) # a day is not always 24 hours
      Time.new(noon.year, noon.month, noon.day)
    end
  end
end
