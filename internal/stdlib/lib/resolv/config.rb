# frozen_string_literal: true

# Which servers to ask, for which names, and how long to wait.
class Resolv::DNS::Config
  InitialTimeout = 5

  class NXDomain < Resolv::ResolvError; end
  class OtherResolvError < Resolv::ResolvError; end

  def self.default_config_hash(filename = "/etc/resolv.conf") = File.exist?(filename) ? parse_resolv_conf(filename) : {}

  def self.parse_resolv_conf(filename)
    rows = File.binread(filename).delete_prefix("\xEF\xBB\xBF".b).gsub(/[#;].*/, "").lines.map(&:split)
    of = ->(*keywords) { rows.select { |keyword, value| keywords.include?(keyword) && value }.map { |row| row.drop(1) } }
    ndots = of["options"].flatten.filter_map { |option| option[/\Andots:(\d+)\z/, 1] }.last
    { nameserver: of["nameserver"].flatten, search: of["domain", "search"].last, ndots: ndots&.to_i || 1 }
  end

  def initialize(source = nil, over_defaults = false)
    @source = source
    @over_defaults = over_defaults
  end

  def lazy_initialize = tap { settings }
  def use_ipv6? = settings[:use_ipv6]
  def single? = (nameserver_port[0] if lazy_initialize.nameserver_port.size == 1)

  def nameserver_port
    servers = settings[:nameserver_port] || Array(settings[:nameserver]).product([Resolv::DNS::Port])
    servers.empty? ? [["0.0.0.0", Resolv::DNS::Port]] : servers
  end

  def timeouts=(seconds)
    @timeouts = seconds && Array(seconds).each do |limit|
      raise ArgumentError, "#{limit.inspect} is not numeric" unless limit.is_a?(Numeric)
      raise ArgumentError, "timeout=#{limit} must be positive" unless limit.positive?
    end
  end

  def generate_timeouts = [InitialTimeout, *[2, 4, 8].map { |factor| InitialTimeout * factor / nameserver_port.size }]

  def generate_candidates(name)
    name = Resolv::DNS::Name.create(name)
    return [name] if name.absolute?

    plain = Resolv::DNS::Name.new(name.to_a)
    searched = search.map { |domain| Resolv::DNS::Name.new(name.to_a + Resolv::DNS::Label.split(domain)) }
    (name.length > settings.fetch(:ndots, 1) ? [plain, *searched] : [*searched, plain]).uniq
  end

  # Yields each candidate name with each wait and server, until the block ends without a timeout or NXDomain.
  def resolv(name)
    generate_candidates(name).each do |candidate|
      answered = (@timeouts || generate_timeouts).product(nameserver_port).any? do |seconds, (host, port)|
        yield candidate, seconds, host, port
        true
      rescue Resolv::ResolvTimeout
        false
      end
      raise Resolv::ResolvError, "DNS resolv timeout: #{name}" if !answered && settings[:raise_timeout_errors]

      break
    rescue NXDomain
      next
    end
    nil
  rescue OtherResolvError
    nil
  end

  private

  def search = Array(settings[:search] || Socket.gethostname[/\.(.+)/, 1])

  def settings
    @settings ||= case @source
                  when nil then self.class.default_config_hash
                  when String then self.class.parse_resolv_conf(@source)
                  when Hash then @over_defaults ? self.class.default_config_hash.merge(@source) : @source
                  else raise ArgumentError, "invalid resolv configuration: #{@source.inspect}"
                  end
  end
end
