# frozen_string_literal: true

class Logger
  # The days, weeks and months by which a log is rotated.
  module Period
    SiD = 86_400

    class << self
      private

      # Returns the start of the period that time lies in, or of one that many periods later.
      def start(time, period, later)
        days = case period.to_s
               when "daily" then later
               when "weekly" then (7 * later) - time.wday
               when "monthly" then return Time.new(time.year + ((time.month + later - 1) / 12), ((time.month + later - 1) % 12) + 1)
               else raise ArgumentError, "invalid :shift_age #{period.inspect}, should be daily, weekly, monthly, or everytime"
               end
        noon = Time.new(time.year, time.month, time.day, 12) + (days * SiD) # a day is not always 24 hours
        Time.new(noon.year, noon.month, noon.day)
      end
    end

    module_function

    def next_rotate_time(now, period) = %w[now everytime].include?(period.to_s) ? now : Period.__send__(:start, now, period, 1)
    def previous_period_end(now, period) = %w[now everytime].include?(period.to_s) ? now : Period.__send__(:start, now, period, 0) - 1
  end
end
