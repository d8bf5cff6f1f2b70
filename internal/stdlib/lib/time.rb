# frozen_string_literal: true

require "date"

# Reading and writing a Time in the usual text formats.
class Time
  VERSION = "0.4.2"

  class << self
    def zone_offset(zone, year = now.year)
      zone = zone.upcase
      if zone.match?(/\A(?:[-+]\d\d(?:(:?)\d\d(?:\1\d\d)?)?|UTC?|GMT|[ECMP][SD]T|[A-IK-Z])\z/)
        Date._strptime(zone, "%z")[:offset]
      else
        [local(year, 1, 1), local(year, 7, 1)].find { |time| time.zone&.upcase == zone }&.utc_offset
      end
    end

    def parse(text, now = self.now)
      fields = Date._parse(text, !block_given?)
      fields[:year] = yield fields[:year] if block_given? && fields[:year]
      from_fields(text, fields, now)
    end

    def strptime(text, format, now = self.now)
      fields = Date._strptime(text, format)
      raise ArgumentError, "invalid date or strptime format - '#{text}' '#{format}'" if fields.nil?

      if (seconds = fields[:seconds])
        time = at(seconds + ((fields[:sec_fraction] || 0) * (seconds.negative? ? -1 : 1)))
        return fields[:zone] ? shown_in(time, fields[:zone], zone_offset(fields[:zone], time.year)) : time
      end
      fields[:year] = yield fields[:year] if block_given? && fields[:year]
      if (fields[:cwyear] && !fields[:year]) || (fields.keys.intersect?(%i[wnum0 wnum1 cweek cwday]) && !(fields[:mon] && fields[:mday]))
        fields[:year] ||= now.year if fields[:wnum0] || fields[:wnum1]
        date = Date.__send__(:from_fields, fields, Date::GREGORIAN)
        fields.update(year: date.year, mon: date.mon, mday: date.day)
      end
      from_fields(text, fields, now)
    end

    def xmlschema(text)
      match = /\A\s*(-?\d+)-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(\.\d+)?(Z|[-+]\d\d(?::?\d\d)?)?\s*\z/i.match(text)
      raise ArgumentError, "invalid xmlschema format: #{text.inspect}" unless match

      in_zone(match[1..6].map(&:to_i), match[7] ? "0#{match[7]}".to_r : 0, match[8])
    end
    alias iso8601 xmlschema

    def rfc2822(text)
      match = /\A\s*(?:(?:mon|tue|wed|thu|fri|sat|sun)\s*,\s*)?(\d\d?)\s+([a-z]{3})\s+(\d{2,})\s+(\d\d)\s*:\s*(\d\d)(?:\s*:\s*(\d\d))?\s+
               ([-+]\d{4}|UT|GMT|[ECMP][SD]T|[A-IK-Z])/ix.match(text)
      month = match && Date::ABBR_MONTHNAMES.index(match[2].capitalize)
      raise ArgumentError, "not RFC 2822 compliant date: #{text.inspect}" unless month

      year = match[3].to_i
      year += year < 50 ? 2000 : 1900 if match[3].size < 4
      in_zone([year, month, *match.values_at(1, 4, 5, 6).map(&:to_i)], 0, match[7])
    end
    alias rfc822 rfc2822

    def httpdate(text)
      fields = Date._httpdate(text)
      raise ArgumentError, "not RFC 2616 compliant date: #{text.inspect}" if fields.empty?

      fields[:year] -= 100 if text.include?("-") && fields[:year] >= 2050
      utc(*fields.values_at(:year, :mon, :mday, :hour, :min, :sec))
    end

    private

    # Units larger than any that is given come from now; smaller ones are the first.
    def from_fields(text, fields, now)
      parts = fields.values_at(:year, :mon, :mday, :hour, :min, :sec)
      zone = fields[:zone]
      if fields[:yday] && !(parts[1] && parts[2])
        raise ArgumentError, "yday #{fields[:yday]} out of range" unless fields[:yday].between?(1, 366)

        date = Date.civil(parts[0] || now.year, 1, 1, Date::GREGORIAN) + (fields[:yday] - 1)
        raise ArgumentError, "yday #{fields[:yday]} out of range" if date.yday != fields[:yday]

        parts[0, 3] = date.year, date.mon, date.day
      end
      given = parts.index(&:itself) || (6 if fields[:sec_fraction])
      raise ArgumentError, "no time information in #{text.inspect}" unless given

      if given.positive? && now
        offset = zone && zone_offset(zone, now.year)
        now = now.getlocal(offset) if now.respond_to?(:getlocal)
        %i[year mon day hour min sec].first(given).each_with_index { |name, i| parts[i] = now.public_send(name) }
      end
      in_zone(parts.zip([1970, 1, 1, 0, 0, 0]).map { |part, first| part || first }, fields[:sec_fraction] || 0, zone)
    end

    def in_zone(parts, fraction, zone)
      parts[5] += fraction
      return utc(*parts) if utc_zone?(zone)

      offset = zone && zone_offset(zone, parts[0])
      offset ? shown_in(at(utc(*parts).to_r - offset), zone, offset) : local(*parts)
    end

    def utc_zone?(zone) = /\A(?:Z|UTC?|-00(?::?00)?)\z/i.match?(zone)

    def shown_in(time, zone, offset)
      return time.utc if utc_zone?(zone)

      offset.nil? || time.utc_offset == offset ? time : time.localtime(offset)
    end
  end

  def rfc2822 = strftime(utc? ? "%a, %d %b %Y %T -0000" : "%a, %d %b %Y %T %z")
  def httpdate = getutc.strftime("%a, %d %b %Y %T GMT")
  alias rfc822 rfc2822
end
