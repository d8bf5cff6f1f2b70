# frozen_string_literal: true

# The choice of a proxy.
class Net::HTTP
  module ProxyDelta; end

  class << self
    def proxy_class? = !@proxy_settings.nil?

    %i[address port user pass use_ssl].each_with_index do |name, i|
      define_method(:"proxy_#{name}") { @proxy_settings[i] if proxy_class? && (i > 1 || @proxy_settings[0] != :ENV) }
    end

    # A subclass whose instances all use one proxy.
    def Proxy(address = :ENV, port = nil, user = nil, pass = nil, use_ssl = nil)
      return self unless address

      Class.new(self) { @proxy_settings = [address, port || default_port, user, pass, use_ssl] }
    end
  end

  attr_writer :proxy_from_env, :proxy_address, :proxy_port, :proxy_user, :proxy_pass, :proxy_use_ssl

  # garv 0adea4a dumped one variable, @proxy: either :ENV, or the address, port, user and password.
  def proxy_from_env? = defined?(@proxy_from_env) ? @proxy_from_env : @proxy == :ENV
  def proxy? = !proxy_address.nil?
  def proxy_address = proxy_from_env? ? proxy_uri&.hostname : @proxy_address || @proxy&.at(0)
  def proxy_port = proxy_from_env? ? proxy_uri&.port : @proxy_port || @proxy&.at(1) || (self.class.default_port if proxy?)
  def proxy_user = proxy_from_env? ? proxy_uri&.user&.then { |text| URI.decode_uri_component(text) } : @proxy_user || @proxy&.at(2)
  def proxy_pass = proxy_from_env? ? proxy_uri&.password&.then { |text| URI.decode_uri_component(text) } : @proxy_pass || @proxy&.at(3)
  alias proxyaddr proxy_address
  alias proxyport proxy_port

  def proxy_uri
    @proxy_uri = URI::HTTP.new("http", nil, address, port, nil, nil, nil, nil, nil).find_proxy || false if @proxy_uri.nil?
    @proxy_uri || nil
  rescue SecurityError
    nil # an embedded VM may have no environment
  end

  private

  def proxy_tls? = @proxy_use_ssl

  def choose_proxy(settings, no_proxy)
    settings = self.class.instance_variable_get(:@proxy_settings) || settings
    @proxy_from_env = settings[0] == :ENV
    return if @proxy_from_env

    @proxy_address, @proxy_port, @proxy_user, @proxy_pass, @proxy_use_ssl = settings
    @proxy_port ||= self.class.default_port
    @proxy_address = @proxy_port = nil if @proxy_address && no_proxy && !URI::Generic.use_proxy?(address, address, port, no_proxy)
  end

  def edit_path(path) = proxy? && !use_ssl? && !path.start_with?("ftp://") ? "http://#{addr_port}#{path}" : path
end
