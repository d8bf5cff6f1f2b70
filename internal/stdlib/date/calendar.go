package date

// A calendar is named by the Julian day on which it changes from Julian to
// Gregorian rules. Infinity gives one that never does, or always has.
type calendar float64

const italy calendar = 2299161

const (
	maxDay    = 1 << 45 // keeps every count of seconds within 64 bits
	maxYear   = maxDay / 366
	unixEpoch = 2440588
	daySecs   = 86400
)

func floorDiv(a, b int) int { return (a - floorMod(a, b)) / b }
func floorMod(a, b int) int { return (a%b + b) % b }

func weekday(jd int) int { return floorMod(jd+1, 7) }

// day returns the Julian day of a date, which it does not check. Years are
// counted from March, so that the leap day comes last.
func (c calendar) day(year, month, mday int) int {
	if month <= 2 {
		year, month = year-1, month+12
	}
	julian := 1721117 + 365*year + floorDiv(year, 4) + (153*(month-3)+2)/5 + mday
	if gregorian := julian + 2 - floorDiv(year, 100) + floorDiv(year, 400); calendar(gregorian) >= c {
		return gregorian
	}
	return julian
}

func (c calendar) civil(jd int) (year, month, mday int) {
	days := jd - 1721118
	if calendar(jd) >= c {
		centuries := floorDiv(4*(days-2)+3, 146097)
		year, days = 100*centuries, days-2-floorDiv(146097*centuries, 4)
	}
	years := floorDiv(4*days+3, 1461)
	days -= floorDiv(1461*years, 4)
	month = (5*days + 2) / 153
	year, month, mday = year+years, month+3, days-(153*month+2)/5+1
	if month > 12 {
		return year + 1, month - 12, mday
	}
	return year, month, mday
}

func (c calendar) exact(year, month, mday int) (int, bool) {
	jd := c.day(year, month, mday)
	y, m, d := c.civil(jd)
	return jd, y == year && m == month && d == mday
}

// monthStart returns the first day of a month that the reform has not skipped. Month 13 is in the next year.
func (c calendar) monthStart(year, month int) int {
	if month > 12 {
		year, month = year+1, 1
	}
	if jd, ok := c.exact(year, month, 1); ok {
		return jd
	}
	return int(c)
}

// The from functions check a date. A negative part counts from the end.

func (c calendar) fromCivil(p []int) (int, bool) {
	year, month, mday := p[0], p[1], p[2]
	if month < 0 {
		month += 13
	}
	if month < 1 || month > 12 {
		return 0, false
	}
	if mday < 0 {
		jd := c.monthStart(year, month+1) + mday
		return jd, jd >= c.monthStart(year, month)
	}
	return c.exact(year, month, mday)
}

func (c calendar) fromOrdinal(p []int) (int, bool) {
	first, next := c.monthStart(p[0], 1), c.monthStart(p[0], 13)
	jd := first + p[1] - 1
	if p[1] < 0 {
		jd = next + p[1]
	}
	return jd, first <= jd && jd < next
}

// firstWeek returns the Monday of the week that has January 4.
func (c calendar) firstWeek(year int) int {
	jd := c.monthStart(year, 1) + 3
	return jd - floorMod(jd, 7)
}

func (c calendar) fromCommercial(p []int) (int, bool) {
	first, next, week, day := c.firstWeek(p[0]), c.firstWeek(p[0]+1), p[1], p[2]
	if day < 0 {
		day += 8
	}
	jd := first + 7*(week-1) + day - 1
	if week < 0 {
		jd = next + 7*week + day - 1
	}
	return jd, 1 <= day && day <= 7 && first <= jd && jd < next
}

func (calendar) fromDay(p []int) (int, bool) { return p[0], true }

func (c calendar) commercial(jd int) (year, week int) {
	year, _, _ = c.civil(jd)
	for year++; c.firstWeek(year) > jd; {
		year--
	}
	return year, (jd-c.firstWeek(year))/7 + 1
}
