# frozen_string_literal: true

require "socket"
require "timeout"
require "securerandom"

# Finds addresses and names in the hosts file, and by asking name servers itself.
class Resolv
  VERSION = "0.7.0"

  class ResolvError < StandardError; end
  class ResolvTimeout < Timeout::Error; end

  # What follows from each_address and each_name.
  module Lookups
    def getaddress(name) = to_enum(:each_address, name).first || raise(ResolvError, nothing("address", name))
    def getaddresses(name) = to_enum(:each_address, name).to_a
    def getname(address) = to_enum(:each_name, address).first || raise(ResolvError, nothing("name", address))
    def getnames(address) = to_enum(:each_name, address).to_a
  end
  private_constant :Lookups
  include Lookups

  # The hosts file.
  class Hosts
    include Lookups
    DefaultFileName = "/etc/hosts"

    def initialize(filename = DefaultFileName) = @filename = filename
    def each_address(name, &) = lazy_initialize && @addresses[name]&.each(&)
    def each_name(address, &) = lazy_initialize && @names[address]&.each(&)

    def lazy_initialize
      return self if @names

      rows = File.binread(@filename).delete_prefix("\xEF\xBB\xBF".b).gsub(/#.*/, "").lines.map(&:split)
      pairs = rows.flat_map { |address, *names| [address].product(names) }
      @addresses = pairs.group_by(&:last).transform_values { |found| found.map(&:first).reverse }
      @names = pairs.group_by(&:first).transform_values { |found| found.map(&:last) }
      self
    end

    private

    def nothing(_kind, subject) = "#{@filename} has no #{subject.match?(AddressRegex) ? "address" : "name"}: #{subject}"
  end

  %i[getaddress getaddresses getname getnames each_address each_name].each do |name|
    define_singleton_method(name) { |subject, &block| DefaultResolver.public_send(name, subject, &block) }
  end

  def initialize(resolvers = nil, use_ipv6: nil)
    resolvers = [Hosts.new, DNS.new({ use_ipv6:, **resolvers }.compact, true)] if resolvers.nil? || resolvers.is_a?(Hash)
    @resolvers = resolvers
  end

  def each_address(name, &) = name.to_s.match?(AddressRegex) ? yield(name) : first_answers(:each_address, name, &)
  def each_name(address, &) = first_answers(:each_name, address, &)

  private

  def nothing(kind, subject) = "no #{kind} for #{subject}"

  def first_answers(question, subject)
    @resolvers.find do |resolver|
      answered = false
      resolver.public_send(question, subject) do |answer|
        answered = true
        yield answer.to_s
      end
      answered
    end
    nil
  end
end

%w[addresses dns config message resources service_binding location].each { |part| require "resolv/#{part}" }

Resolv::DefaultResolver = Resolv.new
