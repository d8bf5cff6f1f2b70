# frozen_string_literal: true

class Date
  # Makes a date of what a parser found. Missing large units are today's, and missing small ones are the first.
  module Fields
    # Each way to name a day, with its fields from large to small. The one with most of them given wins.
    NOTATIONS = [
      [:ordinal, %i[year yday]], [:civil, %i[year mon mday]], [:commercial, %i[cwyear cweek cwday]], [:weekday, %i[wday]],
      [:sunday_week, %i[year wnum0 wday]], [:monday_week, %i[year wnum1 wday]], [:commercial, %i[cwyear cweek wday]],
      [:sunday_week, %i[year wnum0 cwday]], [:monday_week, %i[year wnum1 cwday]]
    ].freeze

    class << self
      def build(type, fields, start)
        raise Error, "invalid date" if fields.nil? || fields.empty?

        fields = from_epoch(fields) if fields[:seconds]
        timed = type <= DateTime
        jd = fields[:jd] || day(fields, start, timed)
        return type.jd(jd, start) unless timed

        second = (fields[:sec] == 60 ? 59 : fields[:sec] || 0) + (fields[:sec_fraction] || 0)
        type.jd(jd, fields[:hour] || 0, fields[:min] || 0, second, Rational(fields[:offset] || 0, 86_400), start)
      end

      private

      def from_epoch(fields)
        days, seconds = (fields[:seconds] + (fields[:offset] || 0)).divmod(86_400)
        whole = seconds.floor
        { jd: days + 2_440_588, hour: whole / 3600, min: whole / 60 % 60, sec: whole % 60, sec_fraction: seconds - whole,
          offset: fields[:offset] }
      end

      def day(fields, start, timed)
        year, mon, mday = fields.values_at(:year, :mon, :mday)
        return Date.civil(year, mon, mday, start).jd if year && mon && mday

        notation, names = NOTATIONS.max_by { |_, keys| keys.count { |key| fields[key] } }
        first = names.index { |name| fields[name] }
        unless first
          raise Error, "invalid date" unless timed && (fields[:hour] || fields[:min] || fields[:sec])

          return Date.today.jd
        end
        parts = names.each_with_index.map { |name, i| i < first ? current(name) : fields[name] }
        __send__(notation, *parts, start).jd
      end

      def current(name) = name.start_with?("wnum") ? Date.today.strftime(name == :wnum0 ? "%U" : "%W").to_i : Date.today.public_send(name)
      def ordinal(year, yday, start) = Date.ordinal(year, yday || 1, start)
      def civil(year, mon, mday, start) = Date.civil(year, mon || 1, mday || 1, start)
      def commercial(year, week, day, start) = Date.commercial(year, week || 1, day == 0 ? 7 : day || 1, start)
      def weekday(wday, _start) = Date.today.then { |today| today - today.wday + wday }
      def sunday_week(year, week, day, start) = in_week(Date.civil(year, 1, 1, start), week || 0, day || 0, 0)
      def monday_week(year, week, day, start) = in_week(Date.civil(year, 1, 1, start), week || 0, day || 1, 1)

      def in_week(new_year, week, day, first_day)
        date = new_year + ((first_day - new_year.wday) % 7) + (7 * (week - 1)) + ((day - first_day) % 7)
        date.year == new_year.year ? date : raise(Error, "invalid date")
      end
    end
  end
end
