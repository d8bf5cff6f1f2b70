require "time"

def attempt = p((yield rescue $!.class))
["E. Australia Standard Time", "Cen. Australia Daylight Time", "aoe", "S", "日本"].each { p Date._parse("12:00:00 #{it}").values_at(:zone, :offset) }
["--02", "-023T040506Z", "204-11"].each { p Date._iso8601(it).sort }
p Date._rfc2822("3 Feb 100 04:05 +0100")[:year], Date._rfc2822("3 Feb 2000 04:05 JST")
%w[%-z %-:z %:Q %EQ %-30c %100000Y].each { |format| attempt { DateTime.new(2001, 2, 3, 4, 5, 6, "+09:00").strftime(format) } }
%w[%Ed %Od %-d].each { p Date._strptime("03", it) }
attempt { Time.rfc2822("3 Feb 2001 04:05:06 UT").utc? }

# As Ruby 1.8 and 1.9.2 dumped them.
fields = "\x04\b[\bo:\rRational\a:\x0F@numeratori\x03\xCF\xD3J:\x11@denominatori\ai\x00i\x03\x19\x15#".b
p Marshal.load("\x04\bu:\tDate".b + (fields.size + 5).chr + fields)
p Marshal.load("\x04\bU:\tDate[\bU:\rRational[\ai\x03\xCF\xD3Ji\ai\x00o:\x13Date::Infinity\x06:\a@di\xFA".b)
