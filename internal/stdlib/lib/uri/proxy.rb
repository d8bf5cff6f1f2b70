# frozen_string_literal: true

module URI
  # Choosing a proxy from the environment.
  class Generic
    def self.use_proxy?(hostname, address, port, no_proxy)
      name = hostname.downcase
      no_proxy.downcase.scan(/([^:,\s]+)(?::(\d+))?/).none? do |entry, only|
        next false if only && only.to_i != port
        next name.end_with?(entry) if entry.start_with?(".")

        ".#{name}".end_with?(".#{entry}") || (address && IPAddr.new(entry).include?(address))
      rescue IPAddr::InvalidAddressError
        false
      end
    end

    def find_proxy(env = ENV)
      raise BadURIError, "relative URI: #{self}" if relative?

      setting = proxy_setting(env)
      return if setting.nil? || setting.empty?

      no_proxy = env["no_proxy"] || env["NO_PROXY"] || ""
      address = address_for_proxy(no_proxy)
      return if address&.match?(/\A127\.|\A::1\z/)

      URI.parse(setting) if Generic.use_proxy?(hostname.to_s, address, port, no_proxy)
    end

    private

    # Under CGI a client can set HTTP_PROXY, by sending a Proxy header.
    def proxy_setting(env)
      name = "#{scheme.downcase}_proxy"
      return env[name] || env[name.upcase] unless name == "http_proxy"
      return env.to_hash[name] || env["CGI_HTTP_PROXY"] if env.include?("REQUEST_METHOD")
      return env[name] if env[name]

      env["HTTP_PROXY"]&.tap { warn "The environment variable HTTP_PROXY is discouraged.  Use http_proxy.", uplevel: 2 }
    end

    # Behind a proxy a name often cannot be resolved, and trying is slow. So it is looked up only when no_proxy lists addresses.
    def address_for_proxy(no_proxy)
      name = hostname.to_s.downcase
      return "127.0.0.1" if name == "localhost"
      return name if name.match?(/\A\d+(?:\.\d+){3}\z|:/)

      IPSocket.getaddress(name) if !name.empty? && no_proxy.match?(/\d+(?:\.\d+){3}/)
    rescue SocketError
      nil
    end
  end
end
