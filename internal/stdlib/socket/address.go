//go:build unix

package socket

import (
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

const hasAbstractNames = runtime.GOOS == "linux"

// toSockaddr converts [family, host or path, port]. Nil stands for no address.
func toSockaddr(t *vm.Thread, v Value) (unix.Sockaddr, error) {
	if v.IsNil() {
		return nil, nil
	}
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
		path := name.String()
		if hasAbstractNames && strings.HasPrefix(path, "@") { // package unix would take it for an abstract name
			path = "./" + path
		}
		return &unix.SockaddrUnix{Name: path}, host.Require(t, host.Files)
	}
	ip, err := netip.ParseAddr(name.View())
	switch {
	case err != nil:
		return nil, t.NewError(t.Builtin("Errno::EAFNOSUPPORT"), "Address family not supported by protocol")
	case ip.Is4():
		return &unix.SockaddrInet4{Port: port, Addr: ip.As4()}, nil
	default:
		return &unix.SockaddrInet6{Port: port, Addr: ip.As16(), ZoneId: uint32(zoneIndex(ip.Zone()))}, nil
	}
}

func zoneIndex(zone string) int {
	if index, err := strconv.Atoi(zone); err == nil || zone == "" {
		return index
	}
	if link, err := net.InterfaceByName(zone); err == nil {
		return link.Index
	}
	return 0
}

func zoneName(index int) string {
	if index == 0 {
		return ""
	}
	if link, err := net.InterfaceByIndex(index); err == nil {
		return link.Name
	}
	return strconv.Itoa(index)
}

func fromSockaddr(address unix.Sockaddr) Value {
	family, name, port := unix.AF_UNSPEC, "", 0
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		family, name, port = unix.AF_INET, netip.AddrFrom4(a.Addr).String(), a.Port
	case *unix.SockaddrInet6:
		family, name, port = unix.AF_INET6, netip.AddrFrom16(a.Addr).WithZone(zoneName(int(a.ZoneId))).String(), a.Port
	case *unix.SockaddrUnix:
		family, name = unix.AF_UNIX, a.Name
		if hasAbstractNames && name == "@" { // package unix writes the first byte of an abstract name, or of none, as @
			name = ""
		} else if hasAbstractNames && strings.HasPrefix(name, "@") {
			name = "\x00" + name[1:]
		}
	}
	return object.NewArray(object.Int(family), object.Str(name), object.Int(port)).Value()
}

// ipBytes returns the 4 or 16 bytes of a numeric address, or nil for any other text.
func ipBytes(t *vm.Thread, _, v Value) (Value, error) {
	text, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	ip, err := netip.ParseAddr(text.View())
	if err != nil {
		return object.Nil, nil
	}
	return object.NewString(ip.AsSlice(), charset.Binary).Value(), nil
}

func ipText(t *vm.Thread, _, v Value) (Value, error) {
	data, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	ip, _ := netip.AddrFromSlice(data.Bytes())
	return object.Str(ip.String()), nil
}

// interfaces returns [name, index, flags, [[address, mask], ...]] for each network interface.
func interfaces(t *vm.Thread, _ Value) (Value, error) {
	if err := host.Require(t, host.Network); err != nil {
		return object.Nil, err
	}
	links, err := net.Interfaces()
	if err != nil {
		return object.Nil, t.NewError(t.Builtin("SocketError"), "getifaddrs: %s", err)
	}
	list := object.NewArray()
	for _, link := range links {
		networks := object.NewArray()
		addresses, _ := link.Addrs() // an interface that has just gone has none
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok {
				networks.Push(object.NewArray(object.Str(network.IP.String()), object.Str(net.IP(network.Mask).String())).Value())
			}
		}
		list.Push(object.NewArray(object.Str(link.Name), object.Int(link.Index), object.Int(interfaceFlags(link.Flags)), networks.Value()).Value())
	}
	return list.Value(), nil
}

func interfaceFlags(flags net.Flags) (bits int) {
	for flag, bit := range map[net.Flags]int{
		net.FlagUp: unix.IFF_UP, net.FlagBroadcast: unix.IFF_BROADCAST, net.FlagLoopback: unix.IFF_LOOPBACK,
		net.FlagPointToPoint: unix.IFF_POINTOPOINT, net.FlagMulticast: unix.IFF_MULTICAST, net.FlagRunning: unix.IFF_RUNNING,
	} {
		if flags&flag != 0 {
			bits |= bit
		}
	}
	return bits
}
