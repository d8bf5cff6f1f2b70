require "socket"
require "tmpdir"

server = TCPServer.new("127.0.0.1", 0)
port = server.addr[1]
p server.accept_nonblock(exception: false), server.addr.values_at(0, 3)
echo = Thread.new { 2.times { server.accept.then { |peer| peer.write(peer.read.upcase); peer.close } } }
TCPSocket.open("127.0.0.1", port) do |client|
  p client.setsockopt(:TCP, :NODELAY, true), client.getsockopt(:TCP, :NODELAY).bool, client.peeraddr[1] == port
  client.puts "one", "two"
  client.close_write
  p client.gets, client.read, client.external_encoding, client.recv(9)
end
p(Socket.tcp("127.0.0.1", port, connect_timeout: 5) { |client| client.send("abc", 0); client.shutdown(:WR); client.recv(9) })
echo.join
begin
  TCPServer.new("127.0.0.1", port)
rescue Errno::EADDRINUSE => e
  puts e.message.sub(port.to_s, "N")
end
waiter = Thread.new { server.accept rescue $!.class }
Thread.pass until waiter.stop?
server.close
p waiter.value

inbox = UDPSocket.new
inbox.bind("127.0.0.1", 0)
UDPSocket.open { |outbox| p outbox.send("ping", 0, "127.0.0.1", inbox.addr[1]) }
p inbox.recvfrom(9).then { |text, from| [text, from[3]] }, inbox.recv_nonblock(1, exception: false)

one, other = UNIXSocket.pair
one.puts "pair"
p other.gets, one.addr
Dir.mktmpdir do |directory|
  UNIXServer.open("#{directory}/s") do |listener|
    UNIXSocket.open(listener.path) { |client| client << "local" }
    p listener.accept.read
  end
  p((UNIXSocket.new("#{directory}/absent") rescue $!.class))
end

p Addrinfo.tcp("127.0.0.1", 80), Addrinfo.udp("::1", 53), Addrinfo.ip("10.0.0.1").ipv4_private?, Addrinfo.unix("/a")
p Socket.unpack_sockaddr_in(Socket.sockaddr_in(80, "::1")), Socket.sockaddr_in(80, "127.0.0.1").size
