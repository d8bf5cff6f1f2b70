package date

import (
	"math"
	"strconv"
	"strings"
)

// zones lists, after each offset, the names that stand for it.
const zones = `
-12 y idlw dateline
-11 x nt sst samoa
-10 w hst ahst hast hawaiian
-9 v akst yst hdt hadt alaskan
-8 u pst akdt ydt pacific
-7 t mst pdt mountain
-6 s cst mdt east central mexico
-5 r est cdt cot pet eastern
-4 q ast edt clt vet bot atlantic
-3:30 nst newfoundland
-3 p adt brt art clst uyt greenland
-2:30 ndt
-2 o at brst fnt mid-atlantic
-1 n azot cvt azores
+0 z ut utc gmt wet greenwich
+1 a bst cet met mez mewt west wat fwt swt romance
+2 b cest mest mesz eet sast cat fst egypt fle gtb jerusalem
+3 c eest eat msk bt trt arab arabic russian
+3:30 irst iran
+4 d msd gst zp4 arabian caucasus
+4:30 aft afghanistan
+5 e pkt zp5 uzt ekaterinburg
+5:30 ist india
+5:45 npt nepal
+6 f zp6 btt
+6:30 mmt cct myanmar
+7 g ict wib
+8 h hkt sgt awst pht myt wita china taipei
+9 i jst kst wit tokyo korea yakutsk
+9:30 acst
+10 k aest pgt chst tasmania vladivostok
+10:30 acdt
+11 l aedt eadt sbt
+12 m nzst nzt idle fjt fiji
+13 nzdt tot tonga
`

// zoneOffset returns the seconds east of Greenwich for a zone's name or for a form such as +09:00 or GMT-3.5.
func zoneOffset(zone string) (int, bool) {
	zone = strings.Join(strings.Fields(strings.ToLower(zone)), " ")
	for _, prefix := range [...]string{"", "gmt", "utc"} {
		if rest, ok := strings.CutPrefix(zone, prefix); ok && rest != "" && (rest[0] == '+' || rest[0] == '-') {
			return numericOffset(rest)
		}
	}
	zone, daylight := strings.CutSuffix(strings.TrimSuffix(zone, " standard time"), " daylight time")
	zone, dst := strings.CutSuffix(zone, " dst")
	at := max(strings.Index(zones, " "+zone+" "), strings.Index(zones, " "+zone+"\n"))
	if at < 0 || strings.Contains(zone, " ") {
		return 0, false
	}
	number, _, _ := strings.Cut(zones[strings.LastIndexByte(zones[:at], '\n')+1:], " ")
	seconds, ok := numericOffset(number)
	if daylight || dst {
		seconds += 3600
	}
	return seconds, ok
}

func numericOffset(zone string) (seconds int, ok bool) {
	sign, digits := 1, zone[1:]
	if zone[0] == '-' {
		sign = -1
	}
	if strings.ContainsAny(digits, ".,") {
		hours, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
		return sign * int(math.Round(hours*3600)), err == nil && hours < 24
	}
	parts := strings.Split(digits, ":")
	separated := len(parts) > 1
	if !separated {
		parts = parts[:0]
		for size := 2 - len(digits)%2; digits != ""; size = 2 {
			parts, digits = append(parts, digits[:size]), digits[size:]
		}
	}
	for i, part := range parts[:min(len(parts), 3)] {
		n, err := strconv.Atoi(part)
		if err != nil || separated && n >= [...]int{24, 60, 60}[i] {
			return 0, false
		}
		seconds += n * [...]int{3600, 60, 1}[i]
	}
	return sign * seconds, true
}
