# frozen_string_literal: true

require "monitor"
%w[version errors severity formatter log_device].each { require_relative "logger/#{it}" }

# Writes messages of at least a chosen severity to a file or stream.
class Logger
  ProgName = "logger.rb/#{VERSION}".freeze
  SEV_LABEL = %w[DEBUG INFO WARN ERROR FATAL ANY].freeze

  include Severity

  attr_accessor :progname, :formatter

  def initialize(target, shift_age = 0, shift_size = 1 << 20, level: DEBUG, progname: nil, formatter: nil, datetime_format: nil,
                 binmode: false, shift_period_suffix: "%Y%m%d", reraise_write_errors: [], skip_header: false)
    @default_formatter = Formatter.new
    self.level = level
    self.progname = progname
    self.formatter = formatter
    self.datetime_format = datetime_format
    @logdev = nil
    return if target.nil? || target == File::NULL

    @logdev = LogDevice.new(target, shift_age:, shift_size:, shift_period_suffix:, binmode:, reraise_write_errors:, skip_header:)
  end

  def level = @level_override&.[](level_key) || @level || warn_uninitialized

  def level=(level)
    @level = Severity.coerce(level)
  end
  alias sev_threshold level
  alias sev_threshold= level=

  # Changes the level for this fiber while the block runs.
  def with_level(level)
    overrides = (@level_override ||= {}.compare_by_identity)
    key = level_key
    outer = overrides[key]
    overrides[key] = Severity.coerce(level)
    yield
  ensure
    outer ? overrides[key] = outer : overrides.delete(key)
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
    @logdev.write(format_message(format_severity(severity), Time.now, progname.nil? ? @progname : progname, message))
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

  def warn_uninitialized
    return if @level_override

    @level_override = {}.compare_by_identity
    initializer = self.class.instance_method(:initialize)
    place = initializer.source_location&.join(":")
    advice = "#{place}: info: #{initializer.owner}#initialize: does not call super probably"
    Kernel.warn("Logger not initialized properly\n#{advice}", uplevel: 2)
  end

  def level_key = Fiber.current
  def format_severity(severity) = SEV_LABEL[severity] || SEV_LABEL.last
  def format_message(...) = (@formatter || @default_formatter).call(...)
end
