# frozen_string_literal: true

module OpenSSL
  module SSL
    # The settings that connections share. A server stores no session: it seals each in a ticket that only this context can open.
    class SSLContext
      DEFAULT_PARAMS = {
        verify_mode: VERIFY_PEER, verify_hostname: true, options: (OP_ALL & ~OP_DONT_INSERT_EMPTY_FRAGMENTS) | OP_NO_COMPRESSION
      }
      DEFAULT_CERT_STORE = X509::Store.new.tap(&:set_default_paths)
      METHODS = %w[SSLv23 SSLv2 SSLv3 TLSv1 TLSv1_1 TLSv1_2].product(["", "_client", "_server"]).map { |name| name.join.to_sym }.freeze
      {
        OFF: 0, CLIENT: 1, SERVER: 2, BOTH: 3, NO_AUTO_CLEAR: 0x80, NO_INTERNAL_LOOKUP: 0x100, NO_INTERNAL_STORE: 0x200, NO_INTERNAL: 0x300
      }.each { |name, bits| const_set(:"SESSION_CACHE_#{name}", bits) }

      attr_accessor :cert, :key, :extra_chain_cert, :client_ca, :ca_file, :ca_path, :cert_store, :verify_mode, :verify_depth,
                    :verify_callback, :verify_hostname, :client_cert_cb, :servername_cb, :renegotiation_cb, :keylog_cb, :alpn_protocols,
                    :alpn_select_cb, :tmp_dh_callback, :timeout, :session_id_context, :session_new_cb
      attr_writer :options, :security_level, :session_cache_mode, :session_cache_size
      attr_reader :min_version, :max_version
      alias ssl_timeout timeout
      alias ssl_timeout= timeout=

      undef_method :initialize_copy

      def initialize(version = nil) = (self.ssl_version = version if version)
      def options = @options || (OP_NO_COMPRESSION | OP_ENABLE_MIDDLEBOX_COMPAT)
      def security_level = @security_level || 2
      def session_cache_mode = @session_cache_mode || SESSION_CACHE_SERVER
      def session_cache_size = @session_cache_size || 20_480
      def session_remove(_session) = false
      def flush_sessions(_time = nil) = self
      def ciphers = ((@modern_suites || Suites::MODERN.keys) + (@suites || Suites::USUAL)).map { |number| Suites.describe(number) }
      def npn_protocols = nil
      def npn_select_cb = nil
      def session_get_cb = nil
      def session_remove_cb = nil
      def freeze = tap { setup }

      %i[npn_protocols= npn_select_cb= sigalgs= client_sigalgs= tmp_dh= enable_fallback_scsv session_add session_cache_stats
         session_get_cb= session_remove_cb=].each do |name|
        define_method(name) { |*args| raise NotImplementedError, "garv has no SSLContext##{name}" unless args == [nil] }
      end

      def set_params(params = {})
        settings = DEFAULT_PARAMS.merge(params)
        self.options |= settings.delete(:options)
        settings.each { |name, value| public_send(:"#{name}=", value) }
        self.cert_store = DEFAULT_CERT_STORE unless verify_mode == VERIFY_NONE || ca_file || ca_path || cert_store
        settings
      end

      %i[min_version max_version].each do |name|
        define_method(:"#{name}=") { |version| instance_variable_set(:"@#{name}", version_number(version)) }
      end

      def ssl_version=(name)
        raise ArgumentError, "unknown SSL method '#{name}'" unless [*METHODS, :TLS, :TLSv1_3].include?(name.to_sym)

        version = name.to_s.sub(/_client|_server/, "").delete("v")
        self.min_version = self.max_version = (version unless %w[SSL23 TLS].include?(version))
      end

      def ciphers=(list)
        return unless list

        text = Array(list).map { |entry| Array(entry).first }.join(":")
        self.security_level = text[/@SECLEVEL=(\d)/, 1]&.to_i || @security_level
        suites = Suites.select(text.gsub(/@SECLEVEL=\d/, ""))
        suites.empty? ? raise(SSLError, "SSL_CTX_set_cipher_list: no cipher match") : @suites = suites
      end

      def ciphersuites=(list)
        return unless list

        names = Array(list).map { |entry| Array(entry).first }.join(":").split(":")
        @modern_suites = names.filter_map { |name| Suites::MODERN.key(name) }
        raise SSLError, "SSL_CTX_set_ciphersuites: no cipher match" if @modern_suites.empty? && names.any?
      end

      def groups=(list)
        @groups = list.split(":").map { |name| Suites.group(name) }
      end
      alias ecdh_curves= groups=

      def add_certificate(certificate, key, chain = nil)
        raise ArgumentError, "public key mismatch" unless certificate.check_private_key(key)

        @identities = [*@identities, identity(certificate, key, chain)]
        self
      end

      def setup
        return if frozen?

        raise SSLError, "SSL_CTX_check_private_key: key values mismatch" if cert && key && !cert.check_private_key(key)

        @identities = [*(cert && key && [identity(cert, key, extra_chain_cert)]), *@identities]
        @trust = trust
        @ticket_key = Random.random_bytes(32).then { |key| -> { key } } # which inspect must not show
        Kernel.instance_method(:freeze).bind_call(self)
        true
      end

      private

      attr_reader :modern_suites

      def identity(certificate, key, chain) = [key.private_to_der, *[certificate, *chain].map(&:to_der)]

      def version_number(version)
        return version.nonzero? if version.is_a?(Integer)

        known = version.to_s.match?(/\A(?:SSL[23]|TLS1(?:_[123])?)\z/) if version
        known ? SSL.const_get(:"#{version}_VERSION") : version && raise(ArgumentError, "unrecognized version #{version.inspect}")
      end

      # A file or folder is trusted as well as the store, which other contexts may share and so is left as it is.
      def trust
        return cert_store unless ca_file || ca_path

        store = X509::Store.new
        %i[@added @pems @lists @folders @system @settings @verify_callback].each do |name|
          store.instance_variable_set(name, cert_store.instance_variable_get(name).dup) if cert_store
        end
        store.add_path(ca_path) if ca_path
        ca_file ? store.add_file(ca_file) : store
      rescue X509::StoreError => e
        raise SSLError, "SSL_CTX_load_verify_file: #{e.message}"
      end

      # Unless it is told otherwise, a client verifies its peer, by the system's roots.
      def mode(server) = verify_mode || (server ? VERIFY_NONE : VERIFY_PEER)
      def store(server) = @trust || (verify_mode || server ? X509::Store.new : DEFAULT_CERT_STORE)

      def versions
        off = (TLS1_VERSION..TLS1_3_VERSION).zip([OP_NO_TLSv1, OP_NO_TLSv1_1, OP_NO_TLSv1_2, OP_NO_TLSv1_3]).to_h
        highest = version_number(max_version) || TLS1_3_VERSION
        lowest = version_number(min_version) || (security_level.zero? ? TLS1_VERSION : TLS1_2_VERSION)
        lowest = [lowest, TLS1_2_VERSION].max if security_level.positive? && highest >= TLS1_2_VERSION
        highest = [highest, TLS1_2_VERSION].min if @modern_suites == []
        usable = off.select { |number, bit| number.between?(lowest, highest) && options.nobits?(bit) }.keys
        usable.empty? ? raise(SSLError, "no protocols available") : usable.minmax
      end

      # The list that Go takes. Its ClientAuth is 0 to ask for no certificate, 1 to ask, and 2 to insist.
      def settings(server, name: nil, protocols: alpn_protocols, identities: @identities, session: nil)
        asking = server && mode(true).anybits?(VERIFY_PEER) ? (mode(true).anybits?(VERIFY_FAIL_IF_NO_PEER_CERT) ? 2 : 1) : 0
        [name.to_s, *versions, @suites || Suites::USUAL, @groups || [], protocols || [], identities, asking,
         Array(client_ca).map { |authority| authority.subject.to_der }, !keylog_cb.nil?, *resumption(server, session)]
      end

      def session_life = timeout || 7200

      def resumption(server, session)
        raise NotImplementedError, "garv has no session_new_cb for a server" if server && session_new_cb

        wanted = options.nobits?(OP_NO_TICKET)
        key = @ticket_key.call if wanted && server && session_cache_mode.anybits?(SESSION_CACHE_SERVER)
        [wanted && !server, *(session&.__send__(:usable_ticket) || ["", ""]), key, session_life]
      end
    end
  end
end
