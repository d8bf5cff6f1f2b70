package socket

import "golang.org/x/sys/unix"

// systemConstants are those of Socket that are particular to this system.
func systemConstants() map[string]int {
	return map[string]int{
		"AF_VSOCK": unix.AF_VSOCK, "IFF_NOTRAILERS": unix.IFF_NOTRAILERS, "IP_PKTINFO": unix.IP_PKTINFO,
		"AF_LINK": unix.AF_LINK, "LOCAL_PEERCRED": unix.LOCAL_PEERCRED, "SO_NOSIGPIPE": unix.SO_NOSIGPIPE,
		"TCP_KEEPALIVE": unix.TCP_KEEPALIVE, "TCP_NOPUSH": unix.TCP_NOPUSH,
	}
}
