# frozen_string_literal: true

module OpenSSL
  # Object identifiers, with OpenSSL's short and long names. A line that ends in a dot starts the numbers of the rows under it.
  module OIDs
    ROWS = {}
    prefix = nil
    <<~TABLE.each_line(chomp: true) do |line|
      2.5.4.
      3 CN commonName; 4 SN surname; 5 serialNumber; 6 C countryName; 7 L localityName; 8 ST stateOrProvinceName
      9 street streetAddress; 10 O organizationName; 11 OU organizationalUnitName; 12 title; 13 description; 15 businessCategory
      17 postalCode; 20 telephoneNumber; 41 name; 42 GN givenName; 43 initials; 44 generationQualifier; 45 x500UniqueIdentifier
      46 dnQualifier; 65 pseudonym; 72 role; 97 organizationIdentifier
      0.9.2342.19200300.100.1.
      1 UID userId; 3 mail rfc822Mailbox; 25 DC domainComponent
      1.3.6.1.4.1.311.
      60.2.1.1 jurisdictionL jurisdictionLocalityName; 60.2.1.2 jurisdictionST jurisdictionStateOrProvinceName
      60.2.1.3 jurisdictionC jurisdictionCountryName; 2.1.14 msExtReq Microsoft Extension Request
      20.2.3 msUPN Microsoft User Principal Name
      2.5.29.
      14 subjectKeyIdentifier X509v3 Subject Key Identifier; 15 keyUsage X509v3 Key Usage
      17 subjectAltName X509v3 Subject Alternative Name; 18 issuerAltName X509v3 Issuer Alternative Name
      19 basicConstraints X509v3 Basic Constraints; 20 crlNumber X509v3 CRL Number; 21 CRLReason X509v3 CRL Reason Code
      27 deltaCRL X509v3 Delta CRL Indicator; 28 issuingDistributionPoint X509v3 Issuing Distribution Point
      30 nameConstraints X509v3 Name Constraints; 31 crlDistributionPoints X509v3 CRL Distribution Points
      32 certificatePolicies X509v3 Certificate Policies; 32.0 anyPolicy X509v3 Any Policy; 33 policyMappings X509v3 Policy Mappings
      35 authorityKeyIdentifier X509v3 Authority Key Identifier; 36 policyConstraints X509v3 Policy Constraints
      37 extendedKeyUsage X509v3 Extended Key Usage; 37.0 anyExtendedKeyUsage Any Extended Key Usage
      54 inhibitAnyPolicy X509v3 Inhibit Any Policy
      1.3.6.1.5.5.7.
      1.1 authorityInfoAccess Authority Information Access; 2.1 id-qt-cps Policy Qualifier CPS; 48.1 OCSP; 48.2 caIssuers CA Issuers
      3.1 serverAuth TLS Web Server Authentication; 3.2 clientAuth TLS Web Client Authentication; 3.3 codeSigning Code Signing
      3.4 emailProtection E-mail Protection; 3.8 timeStamping Time Stamping; 3.9 OCSPSigning OCSP Signing
      2.16.840.1.
      113730.1.1 nsCertType Netscape Cert Type; 113730.1.13 nsComment Netscape Comment
      101.3.4.1.2 AES-128-CBC aes-128-cbc; 101.3.4.1.22 AES-192-CBC aes-192-cbc; 101.3.4.1.42 AES-256-CBC aes-256-cbc
      101.3.4.2.1 SHA256 sha256; 101.3.4.2.2 SHA384 sha384; 101.3.4.2.3 SHA512 sha512; 101.3.4.2.4 SHA224 sha224
      1.2.840.113549.
      1.1.1 rsaEncryption; 1.1.4 RSA-MD5 md5WithRSAEncryption; 1.1.5 RSA-SHA1 sha1WithRSAEncryption; 1.1.8 MGF1 mgf1
      1.1.10 RSASSA-PSS rsassaPss; 1.1.11 RSA-SHA256 sha256WithRSAEncryption; 1.1.12 RSA-SHA384 sha384WithRSAEncryption
      1.1.13 RSA-SHA512 sha512WithRSAEncryption; 1.1.14 RSA-SHA224 sha224WithRSAEncryption; 1.3.1 dhKeyAgreement
      1.5.12 PBKDF2; 1.5.13 PBES2; 1.9.1 emailAddress; 1.9.2 unstructuredName; 1.9.7 challengePassword; 1.9.14 extReq Extension Request
      2.5 MD5 md5; 2.7 hmacWithSHA1; 2.8 hmacWithSHA224; 2.9 hmacWithSHA256; 2.10 hmacWithSHA384; 2.11 hmacWithSHA512
      3.7 DES-EDE3-CBC des-ede3-cbc
      1.2.840.
      10040.4.1 DSA dsaEncryption; 10045.1.1 prime-field; 10045.2.1 id-ecPublicKey; 10045.3.1.7 prime256v1; 10045.4.1 ecdsa-with-SHA1
      10045.4.3.1 ecdsa-with-SHA224; 10045.4.3.2 ecdsa-with-SHA256; 10045.4.3.3 ecdsa-with-SHA384; 10045.4.3.4 ecdsa-with-SHA512
      1.3.
      14.3.2.26 SHA1 sha1; 101.110 X25519; 101.111 X448; 101.112 ED25519; 101.113 ED448
      132.0.10 secp256k1; 132.0.33 secp224r1; 132.0.34 secp384r1; 132.0.35 secp521r1
      6.1.4.1.11129.2.4.2 ct_precert_scts CT Precertificate SCTs
    TABLE
      next prefix = line if line.end_with?(".")

      line.split("; ").each do |row|
        number, short, long = row.split(" ", 3)
        [prefix + number, short, long || short].then { |names| names.each { |name| ROWS[name] = names } }
      end
    end

    class << self
      def dotted(name) = ROWS.dig(name, 0) || (name if name.match?(/\A[0-2](?:\.\d+)+\z/))
      def short(name) = ROWS.dig(name, 1)
      def long(name) = ROWS.dig(name, 2)
    end
  end
  private_constant :OIDs
end
