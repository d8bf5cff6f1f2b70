# frozen_string_literal: true

module OpenSSL
  module SSL
    # Answers what Go's handshake asks (see internal/stdlib/openssl/tls.go), by the context and its callbacks.
    class Handshake
      attr_reader :engine, :context, :peer_chain, :verify_result, :client_ca, :own_certificate, :event

      def initialize(socket, server)
        @socket, @context, @server, @verify_result = socket, socket.context, server, X509::V_OK
        @context.renegotiation_cb&.call(socket)
        @engine = Primitives::Engine.start((settings(name: socket.hostname, session: socket.session) unless server))
        @event = @engine.answer(true)
      end

      # Goes on, given input if that is what it waits for, until it needs more or has ended.
      def advance
        @event = engine.answer(true) if event in [:read]
        @event = engine.answer(reply(*event)) until event in [:read | :done | :failed, *]
      end

      # Raises if it has failed, or has agreed on a suite that is not allowed: Go offers all those of TLS 1.3.
      def conclude
        raise @raised if @raised

        if event in [:failed, why]
          raise SSLError, "#{yield}: #{@reason || why.sub("remote error: tls:", "tls alert").delete_prefix("tls: ")}"
        end

        version, suite, _, _, log = engine.state
        raise SSLError, "#{yield}: no shared cipher" if version == TLS1_3_VERSION && context.__send__(:modern_suites)&.none?(suite)

        log.each_line(chomp: true) { |line| context.keylog_cb&.call([@socket, line]) }
      end

      private

      def settings(**) = context.__send__(:settings, @server, **)

      # Whatever a callback raises waits until the peer has been told that the handshake is off.
      def reply(question, *details)
        __send__(question, *details)
      rescue StandardError => e
        @raised = e
        false
      end

      def hello(name, offered)
        chosen = context.servername_cb&.call([@socket, name]) unless name.empty?
        raise ArgumentError, "servername_cb must return an OpenSSL::SSL::SSLContext object or nil" unless chosen in nil | SSLContext

        @context = chosen.tap(&:setup) if chosen
        @own_certificate = context.cert
        settings(protocols: ([context.alpn_select_cb.call(offered)] if context.alpn_select_cb && offered.any?))
      end

      def identity(authorities)
        @client_ca = authorities.map { |der| X509::Name.new(der) }
        @own_certificate = context.cert
        return settings if context.cert || !context.client_cert_cb

        @own_certificate, key = context.client_cert_cb.call(@socket)
        @own_certificate ? settings(identities: [context.__send__(:identity, @own_certificate, key, nil)]) : settings
      end

      def verify(chain)
        return @server if chain.empty? # Go has seen to VERIFY_FAIL_IF_NO_PEER_CERT

        @peer_chain = chain.map { |der| X509::Certificate.new(der) }
        store = context.__send__(:store, @server)
        check = X509::StoreContext.new(store, peer_chain[0], peer_chain.drop(1))
        limits = check.__send__(:settings)
        limits[:purpose] ||= @server ? X509::PURPOSE_SSL_CLIENT : X509::PURPOSE_SSL_SERVER
        limits.merge!(depth: context.verify_depth, level: context.security_level)
        limits[:callback] = judge(context.verify_callback || store.verify_callback)
        trusted = check.verify
        @verify_result = check.error
        return true if trusted || context.__send__(:mode, @server) == VERIFY_NONE

        @reason = "certificate verify failed (#{check.error_string})"
        false
      end

      # The host's name is checked as the last step for the peer's own certificate, so that a callback hears of that too.
      def judge(callback)
        lambda do |passed, check|
          named = !@server && @socket.hostname && context.verify_hostname != false
          if passed && named && check.error_depth.zero? && !SSL.verify_certificate_identity(check.current_cert, @socket.hostname)
            passed, check.error = false, X509::V_ERR_HOSTNAME_MISMATCH
          end
          callback ? callback.call(passed, check) : passed
        end
      end
    end
  end
end
