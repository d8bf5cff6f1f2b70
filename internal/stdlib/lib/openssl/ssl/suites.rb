# frozen_string_literal: true

module OpenSSL
  module SSL
    # The cipher suites that Go has, under OpenSSL's names, and the language of lists of them (see openssl-ciphers).
    module Suites
      MODERN = { 0x1302 => "TLS_AES_256_GCM_SHA384", 0x1303 => "TLS_CHACHA20_POLY1305_SHA256", 0x1301 => "TLS_AES_128_GCM_SHA256" }.freeze
      OLDER = {
        0xc02c => "ECDHE-ECDSA-AES256-GCM-SHA384", 0xc030 => "ECDHE-RSA-AES256-GCM-SHA384", 0xcca9 => "ECDHE-ECDSA-CHACHA20-POLY1305",
        0xcca8 => "ECDHE-RSA-CHACHA20-POLY1305", 0xc02b => "ECDHE-ECDSA-AES128-GCM-SHA256", 0xc02f => "ECDHE-RSA-AES128-GCM-SHA256",
        0xc00a => "ECDHE-ECDSA-AES256-SHA", 0xc014 => "ECDHE-RSA-AES256-SHA", 0xc009 => "ECDHE-ECDSA-AES128-SHA",
        0xc013 => "ECDHE-RSA-AES128-SHA", 0xc023 => "ECDHE-ECDSA-AES128-SHA256", 0xc027 => "ECDHE-RSA-AES128-SHA256",
        0x9d => "AES256-GCM-SHA384", 0x9c => "AES128-GCM-SHA256", 0x3c => "AES128-SHA256", 0x35 => "AES256-SHA", 0x2f => "AES128-SHA"
      }.freeze
      # As in Go, the rest are used only when asked for.
      USUAL = OLDER.keys.first(10).freeze
      WORDS = {
        %w[ALL HIGH DEFAULT] => //, %w[ECDHE EECDH kECDHE kEECDH ECDH] => /ECDHE/, %w[kRSA RSA] => /\AAES/, %w[aRSA] => /RSA|\AAES/,
        %w[ECDSA aECDSA] => /ECDSA/, %w[AES] => /AES/, %w[AES128] => /AES128/, %w[AES256] => /AES256/, %w[AESGCM] => /GCM/,
        %w[CHACHA20] => /CHACHA/, %w[SHA SHA1 SSLv3 TLSv1 TLSv1.0] => /SHA\z/, %w[SHA256] => /\d-SHA256/, %w[TLSv1.2] => /\d\z/
      }.flat_map { |words, pattern| words.product([pattern]) }.to_h.freeze
      GROUPS = {
        23 => %w[secp256r1 prime256v1 P-256], 24 => %w[secp384r1 P-384], 25 => %w[secp521r1 P-521], 29 => %w[x25519],
        4588 => %w[X25519MLKEM768]
      }.freeze

      def self.describe(number)
        name = MODERN[number] || OLDER[number]
        version = case name
                  when /\ATLS/ then "TLSv1.3"
                  when /\AE.*SHA\z/ then "TLSv1.0"
                  when /SHA\z/ then "SSLv3"
                  else "TLSv1.2"
                  end
        [name.dup, version, *[name.match?(/AES_?128/) ? 128 : 256] * 2]
      end

      def self.select(list)
        banned = []
        list.split(/[:, ]+/).inject([]) do |chosen, rule|
          sign, words = rule.match(/\A([!+-]?)(.*)/).captures
          found = OLDER.select { |_, name| name == words || words.split("+").all? { |word| WORDS[word]&.match?(name) } }.keys
          banned += found if sign == "!"
          { "" => chosen | found, "+" => chosen }.fetch(sign) { chosen - found } - banned
        end
      end

      def self.group(name)
        GROUPS.find { |_, names| names.any? { |known| known.casecmp?(name) } }&.first or raise SSLError, "unsupported group: #{name}"
      end
    end
  end
end
