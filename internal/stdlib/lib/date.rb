# frozen_string_literal: true

# The parts of Date and DateTime that are built on those in Go.
class Date
  VERSION = "3.5.1"
  ITALY = 2_299_161
  ENGLAND = 2_361_222
  JULIAN = Float::INFINITY
  GREGORIAN = -Float::INFINITY
  names = ->(list) { list.map { |name| name&.encode(Encoding::US_ASCII).freeze }.freeze }
  MONTHNAMES = names[[nil, *%w[January February March April May June July August September October November December]]]
  DAYNAMES = names[%w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday]]
  ABBR_MONTHNAMES = names[MONTHNAMES.map { |name| name&.slice(0, 3) }]
  ABBR_DAYNAMES = names[DAYNAMES.map { |name| name[0, 3] }]

  autoload :Infinity, "date/infinity"
  autoload :Fields, "date/fields"
  private_constant :Fields

  class << self
    alias valid_date? valid_civil?

    def gregorian_leap?(year) = julian_leap?(year) && (year % 100 != 0 || year % 400 == 0)
    def julian_leap?(year) = year.is_a?(Numeric) ? year % 4 == 0 : raise(TypeError, "invalid year (not numeric)")
    alias leap? gregorian_leap?

    def _load(data) = allocate.marshal_load(Marshal.load(data))
    def today(start = ITALY) = jd(Time.now.to_date.jd, start)
    def _strptime(text, format = "%F") = read_format(text, format)
    def strptime(text = "-4712-01-01", format = "%F", start = ITALY) = from_fields(read_format(text, format), start)
    def parse(text = "-4712-01-01", widen = true, start = ITALY, limit: 128) = from_fields(_parse(text, widen, limit:), start)

    %i[iso8601 rfc3339 xmlschema rfc2822 rfc822 httpdate jisx0301].each do |name|
      reader = :"_#{name}"
      define_method(name) do |text = (omitted = true), start = ITALY, limit: 128|
        omitted ? jd : from_fields(__send__(reader, text, limit:), start)
      end
    end

    private

    def from_fields(fields, start) = Fields.build(self, fields, start)
  end

  alias month mon
  alias day mday
  alias minute min
  alias second sec

  def amjd = ajd - Rational(4_800_001, 2)
  def mjd = jd - 2_400_001
  def ld = jd - 2_299_160
  def cwday = wday.zero? ? 7 : wday
  def day_fraction = (((hour * 60) + min) * 60 + sec + sec_fraction).then { |n| n.zero? && !is_a?(DateTime) ? 0 : n / 86_400 }
  def julian? = jd < start
  def gregorian? = !julian?
  def leap? = julian? ? Date.valid_civil?(year, 2, 29, start) : Date.leap?(year)
  def infinite? = false
  DAYNAMES.each_with_index { |name, number| define_method(:"#{name.downcase}?") { wday == number } }

  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def <<(months) = months.is_a?(Numeric) ? self >> -months : raise(TypeError, "expected numeric")
  def next_day(days = 1) = self + days
  def prev_day(days = 1) = self - days
  def next_month(months = 1) = self >> months
  def prev_month(months = 1) = self << months
  def next_year(years = 1) = self >> (years * 12)
  def prev_year(years = 1) = self << (years * 12)
  def succ = self + 1
  alias next succ

  def ===(other)
    case other
    when Date then jd == other.jd
    when Numeric then jd == other
    else other.respond_to?(:coerce) ? other.coerce(self).inject(:==) : nil
    end
  end

  def step(limit, by = 1)
    return to_enum(:step, limit, by) unless block_given?

    direction = by <=> 0
    raise ArgumentError, "#{by.inspect} not comparable with 0" unless direction.is_a?(Integer)

    date = self
    while direction.zero? || (direction.positive? ? date <= limit : date >= limit)
      yield date
      date += by
    end
    self
  end

  def upto(last, &block) = block ? step(last, 1, &block) : to_enum(:upto, last)
  def downto(first, &block) = block ? step(first, -1, &block) : to_enum(:downto, first)

  def strftime(format = (omitted = "%F")) = omitted ? ascii(format) : render(format)
  def to_s = ascii("%F")
  def iso8601 = ascii("%F")
  def rfc3339 = ascii("%FT%T%:z")
  def rfc2822 = ascii("%a, %-d %b %Y %T %z")
  def httpdate = new_offset(0).strftime("%a, %d %b %Y %T GMT").force_encoding(Encoding::US_ASCII)
  def ctime = ascii("%c")
  alias xmlschema iso8601
  alias rfc822 rfc2822
  alias asctime ctime

  def jisx0301
    era = [[2_458_605, "R", 2018], [2_447_535, "H", 1988], [2_424_875, "S", 1925], [2_419_614, "T", 1911], [2_405_160, "M", 1867]]
    _, initial, base = era.find { |first, *| jd >= first }
    ascii(initial ? format("%s%02d.%%m.%%d", initial, year - base) : "%F")
  end

  def to_date = self
  def to_datetime = convert(DateTime, false)
  def to_time = gregorian.then { |date| Time.local(date.year, date.mon, date.day) }
  def deconstruct_keys(keys) = pick(keys, %i[year month day yday wday])

  # Ruby before 1.9.3 dumped an astronomical day, an offset and a start, and before 1.8 a Julian day and a start.
  def marshal_load(data)
    return restore(data) unless data.is_a?(Array) && data.size.between?(2, 3)

    ajd, offset, start = data.size == 3 ? data : [data[0] - 0.5r, 0, data[1]]
    start = start ? GREGORIAN : JULIAN unless start.is_a?(Numeric)
    restore((DateTime.jd(0, 12, 0, 0, 0, start.to_f) + ajd).new_offset(offset).marshal_dump)
  end

  private

  def sec_fraction = Rational(nanoseconds, 1_000_000_000)
  def ascii(format) = render(format).force_encoding(Encoding::US_ASCII)

  def pick(keys, known)
    raise TypeError, "wrong argument type #{keys.class} (expected Array or nil)" unless keys.nil? || keys.is_a?(Array)

    (keys ? keys & known : known).to_h { |key| [key, __send__(key)] }
  end
end

# A Date with a time of day and an offset from UTC.
class DateTime
  class << self
    undef_method :today

    def now(start = Date::ITALY) = Time.now.to_datetime.new_start(start).__send__(:convert, self, true)
    def _strptime(text, format = "%FT%T%z") = super
    def strptime(text = "-4712-01-01T00:00:00+00:00", format = "%FT%T%z", start = Date::ITALY) = super
  end

  public :hour, :min, :minute, :sec, :second, :sec_fraction, :new_offset
  alias second_fraction sec_fraction

  def offset = Rational(offset_seconds, 86_400)
  def zone = ascii("%:z")
  def strftime(format = (omitted = "%FT%T%:z")) = omitted ? ascii(format) : render(format)
  def to_s = ascii("%FT%T%:z")
  def iso8601(digits = 0) = ascii("%F") << clock(digits)
  def jisx0301(digits = 0) = super() << clock(digits)
  alias xmlschema iso8601
  alias rfc3339 iso8601

  def to_date = convert(Date, false)
  def to_datetime = self
  def to_time = gregorian.then { |date| Time.new(date.year, date.mon, date.day, hour, min, sec + sec_fraction, offset_seconds) }
  def deconstruct_keys(keys) = pick(keys, %i[year month day yday wday hour min sec sec_fraction zone])

  private

  def clock(digits) = ascii(digits.to_int.positive? ? "T%T.%#{digits.to_int}N%:z" : "T%T%:z")
end

class Time
  def to_time = self
  def to_date = Date.civil(year, mon, day, Date::GREGORIAN).new_start

  def to_datetime
    DateTime.civil(year, mon, day, hour, min, [sec, 59].min + subsec, Rational(utc_offset, 86_400), Date::GREGORIAN).new_start
  end
end
