# frozen_string_literal: true

class Socket
  # An address of a network interface. Each interface also has one of these with no address.
  class Ifaddr
    attr_reader :name, :ifindex, :flags, :addr, :netmask

    private_class_method :new

    def initialize(name, ifindex, flags, address = nil, mask = nil)
      @name, @ifindex, @flags = name, ifindex, flags
      @addr = address && Addrinfo.ip(address.start_with?("fe80:") ? "#{address}%#{name}" : address)
      @netmask = mask && Addrinfo.ip(mask)
    end

    def dstaddr = nil

    def broadaddr
      return unless flags.anybits?(IFF_BROADCAST) && addr&.ipv4?

      address, mask = [addr, netmask].map { |each| Names.ip_bytes(each.ip_address).unpack1("N") }
      Addrinfo.ip(address | (mask ^ INADDR_BROADCAST))
    end

    def inspect
      states = (0..15).filter_map { |bit| Names.of(1 << bit, "IFF_")&.delete_prefix("IFF_") if flags[bit] == 1 }
      addresses = { "" => addr, "netmask=" => netmask, "broadcast=" => broadaddr }.compact.map { |title, one| title + one.ip_address }
      "#<#{self.class} #{[name, states.join(","), *addresses].join(" ")}>"
    end
  end

  def self.getifaddrs
    links = Names.interfaces
    rows = links.map { |link| link.first(3) } + links.flat_map { |*link, networks| networks.map { |network| link + network } }
    rows.map { |row| Ifaddr.__send__(:new, *row) }
  end

  def self.ip_address_list = getifaddrs.filter_map { |one| one.addr if one.flags.anybits?(IFF_UP) }
end
