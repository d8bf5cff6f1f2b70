package date

import (
	"math"
	"strconv"
	"strings"
)

// zones lists, after each offset, the names that CRuby takes for it.
const zones = `
-12, aoe, idlw, y, dateline,
-11, nt, nut, samoa, sst, x,
-10, ahst, ckt, hast, hst, taht, w, hawaiian,
-9, akst, gamt, hadt, hdt, v, yst, alaskan,
-8:30, mart,
-8, akdt, pst, u, ydt, pacific,
-7, mst, pdt, t, mountain, us mountain,
-6, cst, east, galt, mdt, s, canada central, central, central america, mexico,
-5, act, cdt, cist, cot, easst, ect, est, pet, r, eastern, sa pacific, us eastern,
-4, ast, bot, clt, edt, fkt, gyt, q, vet, atlantic, pacific sa, sa western,
-3:30, newfoundland,
-3, adt, art, brt, clst, fkst, gft, p, pmst, pyst, rott, srt, uyt, warst, e. south america, greenland, sa eastern,
-2:30, nst,
-2, at, brst, fnt, o, pmdt, uyst, wgt, mid-atlantic,
-1:30, ndt,
-1, azot, cvt, egt, n, wgst, azores, cape verde,
+0, azost, egst, gmt, ut, utc, wet, wt, z, greenwich,
+1, a, bst, cet, fwt, met, mewt, mez, swt, wat, west, central europe, central european, romance, w. central africa,
+1, w. europe,
+2, b, cat, cest, eet, egypt, fle, fst, gtb, mest, mesz, sast, wast, e. europe, jerusalem, south africa,
+3, arab, bt, c, eat, eest, fet, idt, msk, syot, trt, arabic, e. africa, russian,
+3:30, iran, irst,
+4, azt, d, get, kuyt, msd, mut, ret, samt, sct, zp4, arabian, caucasus,
+4:30, aft, irdt, afghanistan,
+5, aqtt, azst, e, mawt, mvt, orat, pkt, tft, tjt, tmt, uzt, yekt, zp5, ekaterinburg, west asia,
+5:30, india, ist,
+5:45, nepal, npt,
+6, almt, btt, f, iot, kgt, omst, qyzt, vost, yekst, zp6, central asia, n. central asia, sri lanka,
+6:30, cct, mmt, myanmar,
+7, cxt, davt, g, hovt, ict, krat, novst, novt, omsst, wib, north asia, se asia,
+8, awst, bnt, cast, china, chot, h, hkt, hovst, irkt, krast, myt, pht, sgt, ulat, wadt, wita, malay peninsula,
+8, north asia east, taipei, w. australia,
+8:45, acwst,
+9, awdt, chost, i, irkst, jst, korea, kst, pwt, tlt, tokyo, ulast, wit, yakt, yakutsk,
+9:30, acst, aus central, cen. australia,
+10, aest, chst, chut, ddut, gst, k, pgt, vlat, yakst, yapt, aus eastern, e. australia, tasmania, vladivostok,
+10, west pacific,
+10:30, acdt, lhst,
+11, aedt, eadt, kost, l, lhdt, magt, nct, nft, pont, sakt, sbt, sret, vlast, vut, central pacific,
+12, anast, anat, fiji, fjt, gilt, idle, m, magst, mht, nfdt, nrt, nzst, nzt, petst, pett, tvt, wakt, wft, new zealand,
+12:45, chast,
+13, fjst, nzdt, phot, tkt, tonga, tot,
+13:45, chadt,
+14, lint, tost,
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
	at := strings.Index(zones, ", "+zone+",")
	if at < 0 || strings.Contains(zone, ",") {
		return 0, false
	}
	number, _, _ := strings.Cut(zones[strings.LastIndexByte(zones[:at], '\n')+1:], ",")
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
