# frozen_string_literal: true

require "openssl/x509"
require "openssl/buffering"

module OpenSSL
  # TLS over any socket.
  module SSL
    VERIFY_NONE = 0
    VERIFY_PEER = 1
    VERIFY_FAIL_IF_NO_PEER_CERT = 2
    VERIFY_CLIENT_ONCE = 4
    SSL2_VERSION = 2
    %w[SSL3 TLS1 TLS1_1 TLS1_2 TLS1_3].each.with_index(0x300) { |name, number| const_set(:"#{name}_VERSION", number) }

    # In the order of their bits.
    %w[- CLEANSE_PLAINTEXT LEGACY_SERVER_CONNECT ENABLE_KTLS TLSEXT_PADDING - SAFARI_ECDHE_ECDSA_BUG IGNORE_UNEXPECTED_EOF
       ALLOW_CLIENT_RENEGOTIATION DISABLE_TLSEXT_CA_NAMES ALLOW_NO_DHE_KEX DONT_INSERT_EMPTY_FRAGMENTS - - NO_TICKET -
       NO_SESSION_RESUMPTION_ON_RENEGOTIATION NO_COMPRESSION ALLOW_UNSAFE_LEGACY_RENEGOTIATION NO_ENCRYPT_THEN_MAC
       ENABLE_MIDDLEBOX_COMPAT PRIORITIZE_CHACHA CIPHER_SERVER_PREFERENCE TLS_ROLLBACK_BUG NO_ANTI_REPLAY NO_SSLv3 NO_TLSv1 NO_TLSv1_2
       NO_TLSv1_1 NO_TLSv1_3 NO_RENEGOTIATION CRYPTOPRO_TLSEXT_BUG].each_with_index do |name, bit|
      const_set(:"OP_#{name}", 1 << bit) unless name == "-"
    end
    %w[NO_SSLv2 SINGLE_DH_USE SINGLE_ECDH_USE EPHEMERAL_RSA PKCS1_CHECK_1 PKCS1_CHECK_2 TLS_D5_BUG TLS_BLOCK_PADDING_BUG
       NETSCAPE_CA_DN_BUG NETSCAPE_DEMO_CIPHER_CHANGE_BUG NETSCAPE_CHALLENGE_BUG NETSCAPE_REUSE_CIPHER_CHANGE_BUG MSIE_SSLV2_RSA_PADDING
       MICROSOFT_SESS_ID_BUG MICROSOFT_BIG_SSLV3_BUFFER SSLREF2_REUSE_CERT_TYPE_BUG SSLEAY_080_CLIENT_DH_BUG].each do |name|
      const_set(:"OP_#{name}", 0)
    end
    OP_ALL = OP_CRYPTOPRO_TLSEXT_BUG | OP_DONT_INSERT_EMPTY_FRAGMENTS | OP_SAFARI_ECDHE_ECDSA_BUG | OP_TLSEXT_PADDING

    class SSLError < OpenSSLError; end
    class SSLErrorWaitReadable < SSLError; include IO::WaitReadable; end
    class SSLErrorWaitWritable < SSLError; include IO::WaitWritable; end

    module SocketForwarder
      %i[addr peeraddr local_address remote_address getsockopt setsockopt fcntl fileno closed? do_not_reverse_lookup= close_on_exec?
         close_on_exec= timeout timeout= wait wait_readable wait_writable].each do |name|
        define_method(name) { |*args| to_io.public_send(name, *args) }
      end
    end

    module_function

    # RFC 6125. The subject's common name counts only if the certificate lists no host or address.
    def verify_certificate_identity(certificate, host)
      extension = certificate.find_extension("subjectAltName")
      listed = DER.as(SSLError) { DER.read(extension.value_der).children } if extension
      names, addresses = [0x82, 0x87].map { |tag| listed.to_a.filter_map { |name| name.content if name.tag == tag } }
      names = certificate.subject.to_a.filter_map { |type, text| text if type == "CN" } if names.empty? && addresses.empty?
      address = Socket.const_get(:Names).ip_bytes(host)
      address ? addresses.include?(address) || names.include?(host) : names.any? { |name| SSL.verify_hostname(host, name) }
    end

    def verify_hostname(host, pattern)
      return false unless host.ascii_only? && pattern.ascii_only?

      (first, *rest), (wild, *fixed) = [host, pattern].map { |name| name.downcase.split(".") }
      rest == fixed && (fixed.empty? ? first == wild : SSL.verify_wildcard(first, wild))
    end

    def verify_wildcard(label, pattern)
      before, star, after = pattern.partition("*")
      return label == pattern if star.empty?
      return false if after.include?("*") || (label.start_with?("xn--") && pattern != "*")

      label.size > before.size + after.size && label.start_with?(before) && label.end_with?(after)
    end
  end
end

%w[suites session context handshake socket].each { |part| require "openssl/ssl/#{part}" }
OpenSSL::SSL.private_constant :Suites, :Handshake
