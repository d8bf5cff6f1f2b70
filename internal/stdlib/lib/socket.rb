# frozen_string_literal: true

# TCP, UDP and Unix sockets. The sys_ methods are in Go, and return nil where they would have to wait.
class SocketError < StandardError; end

require "socket/names"
require "socket/addrinfo"
require "socket/resolution"
require "socket/basic_socket"
require "socket/kinds"
require "socket/clients"
require "socket/servers"
require "socket/option"
require "socket/ancillary_data"
require "socket/ifaddr"
