package pack

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
)

// The directives m, u and M write bytes as lines of printable ASCII.

// appendLines writes Base64 or uuencoding, with about width bytes of b to a line.
func appendLines(dst, b []byte, width int, uuencode bool) []byte {
	switch {
	case width == 0 && !uuencode:
		return base64.StdEncoding.AppendEncode(dst, b)
	case width <= 2:
		width = 45
	case uuencode:
		width = min(width, 63)
	}
	for line := range slices.Chunk(b, width/3*3) {
		if !uuencode {
			dst = append(base64.StdEncoding.AppendEncode(dst, line), '\n')
			continue
		}
		dst = append(dst, ' '+byte(len(line)))
		for group := range slices.Chunk(line, 3) {
			var g [3]byte
			copy(g[:], group)
			for _, six := range [...]byte{g[0] >> 2, g[0]<<4 | g[1]>>4, g[1]<<2 | g[2]>>6, g[2]} {
				dst = append(dst, '!'+(six-1)&63) // zero is a backquote, not a space
			}
		}
		dst = append(dst, '\n')
	}
	return dst
}

func appendQuotedPrintable(dst, b []byte, width int) []byte {
	const digits = "0123456789ABCDEF"
	if width <= 1 {
		width = 72
	}
	column := 0
	for _, c := range b {
		switch {
		case c == '\n':
			if column > 0 && (dst[len(dst)-1] == ' ' || dst[len(dst)-1] == '\t') {
				dst = append(dst, "=\n"...)
			}
			dst, column = append(dst, c), 0
		case c > '~' || c < ' ' && c != '\t' || c == '=':
			dst, column = append(dst, '=', digits[c>>4], digits[c&15]), column+3
		default:
			dst, column = append(dst, c), column+1
		}
		if column > width {
			dst, column = append(dst, "=\n"...), 0
		}
	}
	if column > 0 {
		dst = append(dst, "=\n"...)
	}
	return dst
}

// decodeQuotedPrintable copies the rest as it is from the first bad escape on.
func decodeQuotedPrintable(b []byte) (out, rest []byte) {
	out = make([]byte, 0, len(b))
	for {
		i := bytes.IndexByte(b, '=')
		if i < 0 {
			return append(out, b...), nil
		}
		out, b = append(out, b[:i]...), b[i:]
		if bytes.HasPrefix(b, []byte("=\n")) {
			b = b[2:]
			continue
		}
		if !bytes.HasPrefix(b, []byte("=\r\n")) {
			decoded, err := hex.AppendDecode(out, b[1:min(3, len(b))])
			if err != nil || len(b) < 3 {
				rest = b[1:] // from the byte that is no digit
				if len(rest) > 0 && strings.IndexByte("0123456789ABCDEFabcdef", rest[0]) >= 0 {
					rest = rest[1:]
				}
				return append(out, b...), rest
			}
			out = decoded
		}
		b = b[3:]
	}
}

// decodeBase64 skips what is not in the alphabet, and stops at padding that ends a group.
func decodeBase64(b []byte) (out, rest []byte) {
	if out, err := base64.StdEncoding.AppendDecode(nil, b); err == nil {
		if padding := bytes.IndexByte(b, '='); padding >= 0 {
			rest = b[padding:]
		}
		return out, rest
	}
	digits := make([]byte, 0, len(b))
	for i, c := range b {
		if c == '=' && len(digits)%4 >= 2 {
			rest = b[i:]
			break
		}
		if (c|0x20)-'a' < 26 || c-'0' <= 9 || c == '+' || c == '/' {
			digits = append(digits, c)
		}
	}
	if len(digits)%4 == 1 {
		digits = digits[:len(digits)-1]
	}
	out, _ = base64.RawStdEncoding.AppendDecode(nil, digits)
	return out, rest
}

func decodeStrictBase64(b []byte) ([]byte, bool) {
	out, err := base64.StdEncoding.Strict().AppendDecode(nil, b)
	return out, err == nil && !bytes.ContainsAny(b, "\r\n")
}

// uudecode reads lines for as long as they start with a length, and returns what is left.
func uudecode(b []byte) (out, rest []byte) {
	most := len(b) * 3 / 4
	inLine := func() bool { return len(b) > 0 && b[0] != '\r' && b[0] != '\n' }
	for len(b) > 0 && ' ' < b[0] && b[0] < 'a' {
		end := min(len(out)+int((b[0]-' ')&63), most)
		for b = b[1:]; len(out) < end; {
			var g [4]byte
			for i := range g {
				if inLine() && b[0] < 'a' {
					g[i], b = (b[0]-' ')&63, b[1:]
				}
			}
			out = append(out, g[0]<<2|g[1]>>4, g[1]<<4|g[2]>>2, g[2]<<6|g[3])
		}
		if out = out[:end]; inLine() {
			b = b[1:] // a checksum
		}
		b = bytes.TrimPrefix(bytes.TrimPrefix(b, []byte("\r")), []byte("\n"))
	}
	return out, b
}
