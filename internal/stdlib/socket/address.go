//go:build unix

package socket

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineNames(t *vm.Thread) {
	constants := t.DefineModule("Socket::Constants")
	for name, value := range map[string]int{
		"AF_UNSPEC": unix.AF_UNSPEC, "AF_INET": unix.AF_INET, "AF_INET6": unix.AF_INET6,
		"AF_UNIX": unix.AF_UNIX, "SOCK_STREAM": unix.SOCK_STREAM, "SOCK_DGRAM": unix.SOCK_DGRAM,
		"SOCK_RAW": unix.SOCK_RAW, "SOCK_SEQPACKET": unix.SOCK_SEQPACKET, "SOMAXCONN": unix.SOMAXCONN,
		"SOL_SOCKET": unix.SOL_SOCKET, "IPPROTO_IP": unix.IPPROTO_IP, "IPPROTO_IPV6": unix.IPPROTO_IPV6,
		"IPPROTO_ICMP": unix.IPPROTO_ICMP, "IPPROTO_TCP": unix.IPPROTO_TCP, "IPPROTO_UDP": unix.IPPROTO_UDP,
		"SHUT_RD": unix.SHUT_RD, "SHUT_WR": unix.SHUT_WR, "SHUT_RDWR": unix.SHUT_RDWR,
		"SO_BROADCAST": unix.SO_BROADCAST, "SO_ERROR": unix.SO_ERROR, "SO_KEEPALIVE": unix.SO_KEEPALIVE,
		"SO_LINGER": unix.SO_LINGER, "SO_RCVBUF": unix.SO_RCVBUF, "SO_RCVTIMEO": unix.SO_RCVTIMEO,
		"SO_REUSEADDR": unix.SO_REUSEADDR, "SO_REUSEPORT": unix.SO_REUSEPORT, "SO_SNDBUF": unix.SO_SNDBUF,
		"SO_SNDTIMEO": unix.SO_SNDTIMEO, "SO_TYPE": unix.SO_TYPE, "TCP_NODELAY": unix.TCP_NODELAY,
		"TCP_KEEPCNT": unix.TCP_KEEPCNT, "TCP_KEEPINTVL": unix.TCP_KEEPINTVL, "IP_TTL": unix.IP_TTL,
		"IP_TOS": unix.IP_TOS, "IP_ADD_MEMBERSHIP": unix.IP_ADD_MEMBERSHIP, "IP_MULTICAST_TTL": unix.IP_MULTICAST_TTL,
		"IP_MULTICAST_LOOP": unix.IP_MULTICAST_LOOP, "IPV6_V6ONLY": unix.IPV6_V6ONLY, "MSG_OOB": unix.MSG_OOB,
		"MSG_PEEK": unix.MSG_PEEK, "MSG_DONTWAIT": unix.MSG_DONTWAIT, "MSG_TRUNC": unix.MSG_TRUNC,
	} {
		t.DefineConstant(constants, name, object.Int(value))
	}
	t.Methods(t.DefineModule("Socket::Names"), func(c *vm.Methods) {
		c.ModuleFunction("ip_bytes", vm.Fixed1(ipBytes))
		c.ModuleFunction("ip_text", vm.Fixed1(ipText))
		c.ModuleFunction("lookup", vm.Fixed1(lookup))
		c.ModuleFunction("service", vm.Fixed1(service))
	})
}

func toSockaddr(t *vm.Thread, v Value) (unix.Sockaddr, error) {
	parts, ok := v.AsArray()
	if !ok || parts.Len() != 3 || !parts.Elems()[0].IsInt() || !parts.Elems()[2].IsInt() {
		return nil, t.TypeError("not a socket address")
	}
	family, port := parts.Elems()[0].Int(), parts.Elems()[2].Int()
	name, err := t.ToStr(parts.Elems()[1])
	if err != nil {
		return nil, err
	}
	if family == unix.AF_UNIX {
		return &unix.SockaddrUnix{Name: strings.Clone(name.View())}, host.Require(t, host.Files)
	}
	switch ip, err := netip.ParseAddr(name.View()); {
	case err != nil:
		return nil, t.ArgumentError("invalid address: %s", name.View())
	case ip.Is4():
		return &unix.SockaddrInet4{Port: port, Addr: ip.As4()}, nil
	default:
		return &unix.SockaddrInet6{Port: port, Addr: ip.As16()}, nil
	}
}

func fromSockaddr(address unix.Sockaddr) Value {
	family, name, port := unix.AF_UNIX, "", 0
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		family, name, port = unix.AF_INET, netip.AddrFrom4(a.Addr).String(), a.Port
	case *unix.SockaddrInet6:
		family, name, port = unix.AF_INET6, netip.AddrFrom16(a.Addr).String(), a.Port
	case *unix.SockaddrUnix:
		if a.Name != "@" { // how package unix spells no name
			name = a.Name
		}
	default:
		return object.Nil
	}
	return object.NewArray(object.Int(family), object.Str(name), object.Int(port)).Value()
}

// ipBytes returns the 4 or 16 bytes of a numeric address, or nil for any other text.
func ipBytes(t *vm.Thread, _, v Value) (Value, error) {
	text, err := t.ToStr(v)
	if err == nil {
		if ip, invalid := netip.ParseAddr(text.View()); invalid == nil {
			return object.NewString(ip.AsSlice(), charset.Binary).Value(), nil
		}
	}
	return object.Nil, err
}

func ipText(t *vm.Thread, _, v Value) (Value, error) {
	data, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	ip, _ := netip.AddrFromSlice(data.Bytes())
	return object.Str(ip.String()), nil
}

// lookup returns the addresses of a host, or none.
func lookup(t *vm.Thread, _, v Value) (Value, error) {
	text, err := t.ToStr(v)
	if err = cmp.Or(err, host.Require(t, host.Network)); err != nil {
		return object.Nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var found []string
	name, done := strings.Clone(text.View()), make(chan struct{})
	go func() {
		found, _ = net.DefaultResolver.LookupHost(ctx, name)
		close(done)
	}()
	if err := stream.Await(t, done); err != nil {
		return object.Nil, err
	}
	addresses := object.NewArray()
	for _, address := range found {
		addresses.Push(object.Str(address))
	}
	return addresses.Value(), nil
}

// service returns the port of a name such as "http", or nil.
func service(t *vm.Thread, _, v Value) (Value, error) {
	name, err := t.ToStr(v)
	if err = cmp.Or(err, host.Require(t, host.Network)); err == nil {
		if port, unknown := net.LookupPort("", name.View()); unknown == nil {
			return object.Int(port), nil
		}
	}
	return object.Nil, err
}
