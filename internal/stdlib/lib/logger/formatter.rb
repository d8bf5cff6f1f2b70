# frozen_string_literal: true

class Logger
  # Turns a message into the usual line of a log.
  class Formatter
    Format = "%.1s, [%s #%d] %5s -- %s: %s\n"
    DatetimeFormat = "%Y-%m-%dT%H:%M:%S.%6N"

    PID = begin
      Process.pid
    rescue SecurityError # an embedded VM may not know its process
      0
    end
    private_constant :PID

    attr_accessor :datetime_format

    def call(severity, time, progname, message)
      format(Format, severity, format_datetime(time), PID, severity, progname, msg2str(message))
    end

    private

    def format_datetime(time) = time.strftime(datetime_format || DatetimeFormat)

    def msg2str(message)
      return "#{message.message} (#{message.class})\n#{message.backtrace&.join("\n")}" if message.is_a?(Exception)

      message.is_a?(String) ? message : message.inspect
    end
  end
end
