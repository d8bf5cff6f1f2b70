require "time"
def show
  p yield
rescue ArgumentError => e
  p e.class
end
DATA.each_line(chomp: true) do |text|
  p Date._parse(text).sort
  show { Time.parse(text, Time.utc(2020, 5, 6)) }
end
[Date.new(1500,2,29),Date.new(1582,10,15),DateTime.new(2001,2,3,4,5,6.5,"-03:30"),Date.new(-1,1,1)].each do |d|
  p d, d.strftime("%c|%+|%Q|%s|%j %U %W %V %G %v %12F %Z %N %^a")
  p d.marshal_dump,d.ajd,d.day_fraction,d>>13,d+0.5,d-Date.new(2000),d.jisx0301,d.httpdate,d.to_time
end
__END__
2024-03-05
2024-3-5T10:20:30.123+09:00
2024/03/05 10:20
03/05/2024
3/5/24
3/5
2024/03
5.3.2024
2024.03.05
March 5, 2024
Mar 5th '24
5 March 2024 3pm
5-Mar-2024
Mar-05-2024
05-03-2024
24-03-05
Tue, 05 Mar 2024 10:20:30 GMT
Tue Mar  5 10:20:30 EST 2024
Tuesday, 05-Mar-24 10:20:30 GMT
20240305
20240305T102030Z
20240305102030
240305
2024065
24065
0305
065
05
5
5th
March
March 2024
2024 March
2024 Mar 5
2024-W10-2
2024W102
2024-065
--03-05
H31.04.30
R01.05.01
10:20
10:20:30 pm PST
12 am
10h20m30s
10:20 +0530
10:20:30 GMT+9
10:20 Eastern Standard Time
10:20 Tokyo Standard Time
10:20:30,5 -03:30:15
10:20 utc+5.5
1 Jan 44 BC
-0044-03-15
friday
10/Oct/2000:13:55:36 -0700
2024-03-05 10:20:30 UTC
2024-03-05 10:20:30 +0000
2024-03-05T10
20240305 1020
20240305T1020+0900
20240305102030.25[+9:JST]
Sept. 3 2024
3rd of May 2024
May 3 10:20
22:45:59.5 3
2024-03
2024
garbage
10:20 foo
10:20 at home
2024年3月5日
1 2 3
12/2024
Dec 25
25 Dec
'99 May 23
2024-03-05 7
