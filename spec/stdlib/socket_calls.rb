# needs Linux: it prints that system's numbers, sizes and errors.
require "socket"; require "tmpdir"
def t = puts("#{begin; yield.inspect; rescue StandardError => e; "#{e.class} #{e.message}"; end}".gsub(/fd \d+|\b\d{5}\b|\/tmp\/d[\w-]+/, "N"))
A = Addrinfo; O = Socket::Option; D = Socket::AncillaryData
t { [A.tcp("127.0.0.1", 80), A.ip("::1"), A.unix("/a")].map(&:marshal_dump) }
t { A.getaddrinfo("127.0.0.1", 80) }
t { A.getaddrinfo(nil, 80, nil, :STREAM, nil, Socket::AI_PASSIVE) }
t { A.getaddrinfo(nil, 80, nil, :STREAM) }
t { A.getaddrinfo(nil, nil) }
t { A.getaddrinfo("127.0.0.1", "nosuch") }
t { A.getaddrinfo("127.0.0.1", 1, :INET6) }
t { A.getaddrinfo("127.0.0.1", 1, nil, :STREAM, 17) }
t { A.getaddrinfo("127.0.0.1", 1, nil, nil, 17) }
t { A.getaddrinfo("127.0.0.1", 1, nil, :STREAM, nil, Socket::AI_CANONNAME).map(&:canonname) }
t { A.getaddrinfo("x", 1, nil, nil, nil, Socket::AI_NUMERICHOST) rescue [$!.message, $!.error_code] }
t { A.getaddrinfo("127.0.0.1", 1, :UNIX) }
t { %w[127.1 0x7f.1 2130706433 0177.0.0.1 ::ffff:1.2.3.4].map { A.getaddrinfo(_1, 1, nil, :STREAM, nil, 4)[0].ip_address } }
t { A.ip(1) }
t { A.ip("a\0b") }
t { A.ip(:a) }
t { [A.new(["AF_INET", 80, "name", "127.0.0.1"]), A.new(Socket.sockaddr_in(1, "::1")).then { [_1, _1.pfamily] }, A.new(["AF_UNIX", "/a"]), A.new(["AF_INET", 80, nil, "127.0.0.1"], nil, :DGRAM), A.new(Socket.sockaddr_in(1, "::1"), :INET, :STREAM, 17), A.new("")] }
t { A.new(["AF_X", 1]) }
t { A.tcp("127.0.0.1", 80).family_addrinfo("a") }
t { Socket.getaddrinfo("127.0.0.1", 80) }
t { Socket.unpack_sockaddr_in(Socket.sockaddr_un("/a")) }
t { Socket.unpack_sockaddr_un(Socket.sockaddr_in(1, "")) }
t { Socket.unpack_sockaddr_in("") }
t { [Socket.sockaddr_un("/a").size, Socket.sockaddr_un("\0a").size, Socket.sockaddr_un("").size] }
t { Socket.sockaddr_un("a" * 200) }
t { Socket.new(:INET, :X) }
t { Socket.new(:INET, :STREAM, :TCP) }
t { O.new(:INET, :X, :Y, "") }
t { O.new(:INET, :SOCKET, :Y, "") }
t { O.new(:INET, :TCP, :Y, "") }
t { [O.int(:INET, :SOCKET, :KEEPALIVE, 1), O.bool(:INET6, :IPV6, :V6ONLY, true), O.linger(true, 3), O.linger(0, 3), O.byte(:INET, :IP, :TTL, 1), O.ipv4_multicast_ttl(3), O.int(:UNIX, 99, 98, 1), O.new(:INET, :TCP, :NODELAY, "abc"), O.int(:INET, :SOCKET, :TYPE, 1), O.int(:INET, :SOCKET, :ERROR, 0), O.new(:INET, :SOCKET, :RCVTIMEO, [1, 5].pack("qq"))] }
t { O.linger(true, 3).int }
t { O.int(:INET, :SOCKET, :KEEPALIVE, 1).linger }
t { O.linger(true, 3).then { _1.linger } }
t { D.new(:INET, :IP, :TTL, "ab").int }
t { D.new(:INET, :IP, :TTL, "ab").unix_rights }
t { D.new(:INET, :IP, :TTL, "ab").timestamp }
t { D.new(:UNIX, :SOCKET, :X, "") }
s = TCPServer.new("127.0.0.1", 0); port = s.addr[1]
c = TCPSocket.new("127.0.0.1", port); a = s.accept
t { [s, c, a, s.local_address, c.remote_address, c.sync, c.binmode?, c.external_encoding, c.close_on_exec?, UDPSocket.new, Socket.new(:INET, :STREAM), c.instance_variables, c.peeraddr] }
t { c.recv_nonblock(1) }
t { c.read_nonblock(1) }
t { s.accept_nonblock }
t { c.shutdown(9) }
t { c.shutdown(:X) }
t { c.setsockopt(1, 2) }
t { c.setsockopt(1) }
t { c.setsockopt(1, 2, nil) }
t { a.write "ab\ncd"; [c.recvfrom(1), c.gets, (c.recv(1) rescue $!), c.read(2)] }
t { a.write "ab"; [c.recv(1, 0, +"é").encoding, c.recvmsg.first(2)] }
t { a.close_write; [c.recv(1), c.recvfrom(1), c.recvmsg, c.recv_nonblock(1), c.recv(0)] }
t { a.write "x" }
t { a.close_read; [a.closed?, a] }
t { TCPServer.new("127.0.0.1", port) }
t { Socket.new(:INET, :STREAM).bind(A.tcp("127.0.0.1", port)) }
t { Socket.new(:INET, :STREAM).connect_address }
s.close
t { TCPSocket.new("127.0.0.1", port) }
t { Socket.tcp("127.0.0.1", port) }
t { Socket.new(:INET, :STREAM).connect(A.tcp("127.0.0.1", port)) }
t { TCPSocket.new("127.0.0.1", port, open_timeout: 1, connect_timeout: 1) }
t { TCPSocket.new("127.0.0.1", port, nope: 1) }
t { UDPSocket.new.send("a", 0) }
t { UDPSocket.new.send("a" * 70000, 0, "127.0.0.1", port) }
u = UDPSocket.new; u.bind("127.0.0.1", 0)
t { u.recvfrom_nonblock(1) }
t { u.send("", 0, u.local_address); u.send("abc", 0, "127.0.0.1", u.addr[1]); u.sendmsg("abc", 0, u.getsockname); [u.recv(1), u.recvfrom(2), u.recvmsg(1).first(2)] }
t { UDPSocket.new.bind("127.0.0.1", u.addr[1]) }
x, y = UNIXSocket.pair
t { [x, x.path, x.addr, x.peeraddr, x.local_address, x.getpeereid == [Process.euid, Process.egid]] }
t { x.send("a", 0); y.recvfrom(1) }
t { x.send_io(STDIN); x.send_io(0); x.send_io(STDIN); [y.recv_io.class, y.recv_io(nil).class, y.recv_io(File, "r").class] }
t { x.sendmsg("a", 0, nil, D.unix_rights(STDIN)); r = y.recvmsg(scm_rights: true); [*r.first(2), r[3].unix_rights.size] }
t { Socket.pair(:UNIX, :STREAM) { |*r| r } }
t { Socket.pair(:UNIX, :STREAM).then { _1[0].send("a", 0); _1[1].recvfrom(1) } }
Dir.mktmpdir { |d| t { s = UNIXServer.new("#{d}/s"); c = UNIXSocket.new("#{d}/s"); a = s.accept; [s, c, a, s.path, c.path, a.path, c.peeraddr, s.addr] }
t { UNIXSocket.new("#{d}/n") }
t { UNIXServer.new("#{d}/s") }
t { Socket.unix("#{d}/n") } }
t { Socket.tcp_server_sockets("127.0.0.1", 0) { _1 } }
t { Socket.udp_server_sockets("127.0.0.1", 0) { |ss| u.send("q", 0, ss[0].local_address); r = nil; IO.select(ss); Socket.udp_server_recv(ss) { |m, src| r = [m, src]; src.reply "z" }; [r, u.recv(9)] } }
t { TCPServer.open("127.0.0.1", 0) { |s| TCPSocket.open(nil, s.addr[1], open_timeout: 5) { _1.remote_address } } }
t { TCPServer.open("127.0.0.1", 0) { |s| s.setsockopt(O.linger(true, 7)) && s.getsockopt(:SOCKET, :LINGER).linger } }
t { Dir.mktmpdir { |d| Array.new(2) { Socket.unix_server_socket("#{d}/s") { Dir.children(d) } } << Dir.children(d) } }
t { Marshal.load(Marshal.dump([A.tcp("::1", 1), A.unix("/a")])) }
t { [A.tcp("127.0.0.1", 80).marshal_dump, D.int(:UNIX, :SOCKET, :RIGHTS, 1), D.ip_pktinfo(A.ip("127.0.0.1"), 0).ip_pktinfo] }
t { x.timeout = 0.01; x.recv(1) }
