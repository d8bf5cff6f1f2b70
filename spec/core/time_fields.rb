require_relative "scratch"

time = Time.utc(2024, 2, 29, 23, 59, 59.5r)
p time, time.to_a, time.subsec, time.to_f, time.to_r, time + 0.5, time - 1 / 3r, time - Time.at(0), time.round, time.floor(3)
p time.getlocal("+09:00"), time.getlocal(-3630), time.xmlschema(3), time.ctime, time.deconstruct_keys(%i[year mon x])
p Time.at(1.1).utc, Time.at(1, 2, :nsec, in: "Z"), Time.utc(10**20, 3), Time.utc(-1), Time.utc("2000", "feb", 31)
p Time.new("2020-12-25 01:02:03.25 -05:00"), Time.new("2020"), {time => 1}[time.getlocal("A")], time <=> 1
["2020-1-25", "2020-12-25", "2020-12-25 00:00", "20-12-25 00:00:00"].each { |text| show { Time.new(text) } }
show { Time.utc(2000, 13) }
show { Time.at("1") }
show { time + time }
show { time.getlocal("+24:00") }
show { time.getlocal("Paris") }

["EST5EDT,M3.2.0,M11.1.0", "JST-9", "<+0330>-3:30"].each do |zone|
  ENV["TZ"] = zone
  [Time.local(2016, 3, 13, 2, 30), Time.local(2016, 11, 6, 1, 30), Time.new(2016, 11, 6, 1, 30, 0, :std)].each do |local|
    p [local, local.zone, local.dst?, local + 3600]
  end
end

zone = Object.new
def zone.utc_to_local(time) = time + 7200
def zone.local_to_utc(time) = time - 7200
def zone.abbr(_) = "ZZZ"
p Time.new(2000, 1, 1, 0, 0, 0, zone), (Time.at(0, in: zone) + 1).strftime("%T %Z")

[time, Time.new(-5, 1, 3, 4, 5, 6, "-00:30")].each do |moment|
  %w[Y C y m B b d e j H k I l P p M S L N z :z ::z :::z Z A a u w G V U W s c D F v r % Q].each do |letter|
    puts ["", "-", "_", "^", "#", "012"].map { moment.strftime("%#{_1}#{letter}") }.join("|")
  end
end

[time, time.getlocal("+09:00"), Time.at(1, 123_456_789, :nsec, in: 3600), Time.utc(1800), Time.at(1.1).utc].each do |moment|
  p Marshal.dump(moment), Marshal.load(Marshal.dump(moment))
end
