# frozen_string_literal: true

require "monitor"
require_relative "logger/log_device"

# Writes messages of at least a chosen severity to a file or stream.
class Logger
  VERSION = "1.7.0"
  ProgName = "logger.rb/#{VERSION}".freeze
  SEV_LABEL = %w[DEBUG INFO WARN ERROR FATAL ANY].freeze

  class Error < RuntimeError; end
  class ShiftingError < Error; end

  # The levels, from the least to the most severe.
  module Severity
    DEBUG, INFO, WARN, ERROR, FATAL, UNKNOWN = *0..5

    def self.coerce(level)
      return level if level.is_a?(Integer)

      %w[debug info warn error fatal unknown].index(level.to_s.downcase) or raise ArgumentError, "invalid log level: #{level}"
    end
  end
  include Severity

  # Turns a message into the usual line of a log.
  class Formatter
    Format = "%.1s, [%s #%d] %5s -- %s: %s\n"
    DatetimeFormat = "%Y-%m-%dT%H:%M:%S.%6N"

    attr_accessor :datetime_format

    def call(severity, time, progname, message)
      format(Format, severity, format_datetime(time), Process.pid, severity, progname, msg2str(message))
    end

    private

    def format_datetime(time) = time.strftime(datetime_format || DatetimeFormat)

    def msg2str(message)
      return "#{message.message} (#{message.class})\n#{message.backtrace&.join("\n")}" if message.is_a?(Exception)

      message.is_a?(String) ? message : message.inspect
    end
  end

  attr_accessor :progname, :formatter

  def initialize(target, shift_age = 0, shift_size = 1 << 20, level: DEBUG, progname: nil, formatter: nil, datetime_format: nil, **device)
    @default_formatter = Formatter.new
    self.level = level
    self.progname = progname
    self.formatter = formatter
    self.datetime_format = datetime_format
    @logdev = (LogDevice.new(target, shift_age:, shift_size:, **device) unless target.nil? || target == File::NULL)
  end

  def level = @level_override&.[](level_key) || @level

  def level=(level)
    @level = Severity.coerce(level)
  end
  alias sev_threshold level
  alias sev_threshold= level=

  # Changes the level for this fiber while the block runs.
  def with_level(level)
    overrides = (@level_override ||= {}.compare_by_identity)
    outer = overrides[level_key]
    overrides[level_key] = Severity.coerce(level)
    yield
  ensure
    outer ? overrides[level_key] = outer : overrides.delete(level_key)
  end

  def datetime_format = @default_formatter.datetime_format

  def datetime_format=(format)
    @default_formatter.datetime_format = format
  end

  def add(severity, message = nil, progname = nil)
    severity ||= UNKNOWN
    return true unless @logdev && severity >= level

    if message.nil? && block_given?
      message = yield
    elsif message.nil? # the lone argument of info and its kin is the message
      message = progname.nil? ? @progname : progname
      progname = nil
    end
    @logdev.write(format_message(format_severity(severity), Time.now, progname || @progname, message))
    true
  end
  alias log add

  def debug(progname = nil, &) = add(DEBUG, nil, progname, &)
  def info(progname = nil, &) = add(INFO, nil, progname, &)
  def warn(progname = nil, &) = add(WARN, nil, progname, &)
  def error(progname = nil, &) = add(ERROR, nil, progname, &)
  def fatal(progname = nil, &) = add(FATAL, nil, progname, &)
  def unknown(progname = nil, &) = add(UNKNOWN, nil, progname, &)

  %w[debug info warn error fatal].each_with_index do |name, severity|
    define_method(:"#{name}?") { level <= severity }
    define_method(:"#{name}!") { self.level = severity }
  end

  def <<(text) = @logdev&.write(text)
  def close = @logdev&.close

  def reopen(target = nil, shift_age = nil, shift_size = nil, **device)
    @logdev&.reopen(target, shift_age:, shift_size:, **device)
    self
  end

  private

  def level_key = Fiber.current
  def format_severity(severity) = SEV_LABEL[severity] || SEV_LABEL.last
  def format_message(...) = (@formatter || @default_formatter).call(...)
end
