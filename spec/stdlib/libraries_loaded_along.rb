require "ipaddr"
p SocketError.superclass, Addrinfo.name, TCPServer.superclass
require "openssl"
require "tmpdir"
p $stdin.respond_to?(:nonblock)
Dir.mktmpdir { p OpenSSL::Random.write_random_file("#{it}/seed"), File.size("#{it}/seed"), OpenSSL::Random.load_random_file("#{it}/seed") }
require "zlib"
p %i[avail_in data_type flush_next_in].all? { Zlib::ZStream.method_defined?(it) }
