require "ipaddr"
["192.168.1.77/24", "10.0.0.1/255.0.0.0", "::1", "::", "2001:db8::1:0:0:1/64", "::ffff:1.2.3.4", "fe80::1%eth0", "1.2.3", "1.2.3.4/33"].each do |text|
  address = IPAddr.new(text)
  p address, [address.to_s, address.prefix, address.private?, address.loopback?, address.succ.to_s, address.to_range.last.to_s, address.reverse]
  p address.include?("192.168.1.9")
rescue IPAddr::Error => e
  p e.class
end
