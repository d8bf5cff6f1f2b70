//go:build unix

package socket

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineNames(t *vm.Thread) {
	constants, numbers := t.DefineModule("Socket::Constants"), commonConstants()
	maps.Copy(numbers, systemConstants())
	for _, name := range slices.Sorted(maps.Keys(numbers)) {
		t.DefineConstant(constants, name, object.Int(numbers[name]))
	}
	t.Methods(t.DefineModule("Socket::Names"), func(c *vm.Methods) {
		c.ModuleFunction("hostname", vm.Fixed0(hostname))
		c.ModuleFunction("interfaces", vm.Fixed0(interfaces))
		c.ModuleFunction("ip_bytes", vm.Fixed1(ipBytes))
		c.ModuleFunction("ip_text", vm.Fixed1(ipText))
		c.ModuleFunction("lookup", vm.Fixed3(lookup))
		c.ModuleFunction("service_name", vm.Fixed2(serviceName))
		c.ModuleFunction("service_port", vm.Fixed2(servicePort))
	})
}

func hostname(t *vm.Thread, _ Value) (Value, error) {
	if err := host.Require(t, host.Network); err != nil {
		return object.Nil, err
	}
	name, err := os.Hostname()
	return object.Str(name), errno.Error(t, err, "gethostname(3)")
}

// lookup asks the resolver for a name's :addresses or :canonical name, or for an address's :names.
// It returns a list, which is empty for an unknown name, or else :timeout or :again.
func lookup(t *vm.Thread, _, kind, subject, seconds Value) (Value, error) {
	text, err := t.ToStr(subject)
	if err = cmp.Or(err, host.Require(t, host.Network)); err != nil {
		return object.Nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if !seconds.IsNil() {
		limit, err := t.ToFloat(seconds)
		if err != nil {
			return object.Nil, err
		}
		defer time.AfterFunc(time.Duration(min(limit, 1e9)*float64(time.Second)), cancel).Stop()
	}
	ask := net.DefaultResolver.LookupHost
	switch kind {
	case object.Intern("names").Value():
		ask = net.DefaultResolver.LookupAddr
	case object.Intern("canonical").Value():
		ask = canonicalName
	}
	var found []string
	var failure error
	name, done := strings.Clone(text.View()), make(chan struct{})
	go func() {
		found, failure = ask(ctx, name)
		close(done)
	}()
	if err := stream.Await(t, done); err != nil {
		return object.Nil, err
	}
	if reason, ok := errors.AsType[*net.DNSError](failure); ok && !reason.IsNotFound && len(found) == 0 {
		if ctx.Err() != nil {
			return object.Intern("timeout").Value(), nil
		}
		return object.Intern("again").Value(), nil
	}
	answers := object.NewArray()
	for _, answer := range found {
		answers.Push(object.Str(strings.TrimSuffix(answer, ".")))
	}
	return answers.Value(), nil
}

func canonicalName(ctx context.Context, name string) ([]string, error) {
	canonical, err := net.DefaultResolver.LookupCNAME(ctx, name)
	return strings.Fields(canonical), err
}

// servicePort returns the port of a name such as "http", or nil.
func servicePort(t *vm.Thread, _, service, protocol Value) (Value, error) {
	name, wrong := t.ToStr(service)
	network, err := t.ToStr(protocol)
	if err = cmp.Or(wrong, err, host.Require(t, host.Network)); err != nil {
		return object.Nil, err
	}
	port, err := net.LookupPort(network.String(), name.String())
	if err != nil {
		return object.Nil, nil
	}
	return object.Int(port), nil
}

// serviceName returns the name that /etc/services gives to a port, or nil.
func serviceName(t *vm.Thread, _, port, protocol Value) (Value, error) {
	number, wrong := t.ToInt(port)
	network, err := t.ToStr(protocol)
	if err = cmp.Or(wrong, err, host.Require(t, host.Network)); err != nil {
		return object.Nil, err
	}
	table, _ := os.ReadFile("/etc/services") // without the file, no port has a name
	wanted := strconv.Itoa(number) + "/" + network.View()
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[1] == wanted && fields[0][0] != '#' {
			return object.Str(fields[0]), nil
		}
	}
	return object.Nil, nil
}
