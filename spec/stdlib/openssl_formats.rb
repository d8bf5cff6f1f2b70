require "openssl"
P = OpenSSL::PKey

# These keys, signatures and ciphertexts were made by CRuby.
RSA = P.read(<<~PEM, "secret")
  -----BEGIN RSA PRIVATE KEY-----
  Proc-Type: 4,ENCRYPTED
  DEK-Info: AES-128-CBC,F8EE4122F438E7FB5F83197DCCFC9DF4

  66G/YcyMbzVr++hUqcc4OJLSIzeBkAqsdrGuIXAGZBRK1jgTKkT7ClSfp+9+c0xe
  NSCcRnX2zz/jWyXGKFeD+0WsblJZ6LBmtxOhxnNSBNJzgqYcLdYgAmDL1zibSYXy
  sezfThGVQ2J5Qr7NNdo4yZtRlVK5MvHjdqy+2PT2kLEeSXEClxtz4/Xen+sZ6+h6
  Fctg2+sdA6WXbp6cBAPL03V8aMZG0t4/6SbXzbKPnWRK6bNSvRyzzMwr/35JOedh
  KYLr8VCNHnIhObDJambhjSQhqzhL33a+e6awXSFbtKV9zJhtHGDiVKf2+B0VMhJs
  5faCweHFc1BHfIMze+VrPNh97de5HRH2bbZYG7CHV/utsla/0jO1GeZ2Q4zEPKDE
  5S7/F2widT7s9kh9tVAUKvoGNpF+4/leSBQWKWHzgs+gFAZZ2NOxNXio9yNMO3CU
  DWgd6tOy1lJvaBzWuDHW4cwuvjdo3sw9TwOTQMberDR38Dj8r95iZZOHR9EL7PGc
  woscdy+RWh0yp4HrQdLCGph2HC6M7HU3Nvbc8wUpqE2ju69U+9Z4cf2lmblW8/xM
  7o4DxLWgSAxFSkw5OBjjRcWbJpmILnmViXHx9UfbSev84UEdtsz72HEIutK3rPSg
  /ntSKPEbexxyh/04ZTkJzOlDyZgaQaMrXyGXtNDaqrePR2A1sXhDVhOqYWLTWJWF
  BdgxdPNdjEqSqmqLPfo8uHhvX3B6ZEW1Nq9WmaaFsVgCYia2JsRWYOC1bplqkOSA
  pVjLM1mVGyPbmhA7KZ/JW1V0Ap2tposKtOQrwEfGB2k=
  -----END RSA PRIVATE KEY-----
PEM
EC = P.read(<<~PEM, "secret")
  -----BEGIN ENCRYPTED PRIVATE KEY-----
  MIIBJDBfBgkqhkiG9w0BBQ0wUjAxBgkqhkiG9w0BBQwwJAQQc4HIVcs0XsuIIWlc
  C6kf2gICCAAwDAYIKoZIhvcNAgkFADAdBglghkgBZQMEASoEEFkc1CZSoUhkR8Fa
  8jyButsEgcCdenepbR0Pn1AtZPPY9iEMDR4r2J1xhkb6N5qu7Pvx+HZz75l+ExUa
  JN5QC1RvhxHiKkbg8tgOXqo3i2RC6P2jcc/K0j9SunalqNzESO1c0G/cW9v61bmV
  gSMs0zLOJCm1lv6u5KvjTvlRLCgNTQIWBD1yfCpN4dQfks1za2ehD1t8UBb1U393
  5wEhRrye8pLa0SBqErpSfNGqvH5qMPOBIAzMG4hlQn6LJi5lxdM2h/DEqiv9EdEK
  WlwhKFzP8vY=
  -----END ENCRYPTED PRIVATE KEY-----
PEM
ED = P.read(<<~PEM, "secret")
  -----BEGIN PRIVATE KEY-----
  MC4CAQAwBQYDK2VwBCIEILHK2FH+AkPg5W0LdhSXJF1AxKJgh4lf+ah5iVvp/V+l
  -----END PRIVATE KEY-----
PEM
PSS = <<~TEXT.unpack1("m")
  UB5+LQjrPwlONJ6vgnSdwOsiTEMs1Pa8+HGOOMQs9Wg+r5ERbeBBbqDZ4cDt
  4hLmkOF6qCa8t4GfscZgPaKB5RPu6qPhlskb6PLtexh8dagzxvZe3Stz3/vi
  b0iYCgdzMj3jyUHHmnBxTebcr84jBw5iKbXlPrtSHdggS9doIDw=
TEXT
OAEP = <<~TEXT.unpack1("m")
  SCW3jOB9lHn2uNobG1fzs6JQwMk5uWHASDQ3NW3z2/E3fBMK2hddQsTqKkXH
  hFAXGDYnWSlkgJZZhp2lfakXrQROV076jpntRIbUewQHsYkmszQg31KVoorR
  IFMd0wQX2Oitsidh1OlLcVbEkAFonlcEkprk+FXKjGsqDpdxH5I=
TEXT
ECDSA = <<~TEXT.unpack1("m")
  MGYCMQDXYEW83O+LAF/wM2VR7ZkFV9DWTqP3l979jEO6IKjbMvQiMg41MQDb
  opaolsnfRHoCMQDNOqa277HFWOTZ9OE/T0OWuTAiiLOL2DrpajsyEUumDfZH
  nec3j2S4KIi7AAomWy4=
TEXT
def sum(bytes) = OpenSSL::Digest.hexdigest("SHA1", bytes)
def t
  p yield
rescue OpenSSL::OpenSSLError, ArgumentError => e
  p e.class
end

t { [RSA, EC, ED].map { |key| [key.class, key.oid, sum(key.private_to_der), sum(key.public_to_pem), sum(key.to_text)] } }
t { [RSA.verify_pss("SHA256", PSS, "text", salt_length: :auto, mgf1_hash: "SHA1"), EC.verify("SHA384", ECDSA, "text"), EC.verify("SHA384", ECDSA, "t")] }
t { RSA.decrypt(OAEP, rsa_padding_mode: "oaep", rsa_oaep_md: "SHA256") }
t { [RSA.sign("SHA256", "text"), RSA.sign_pss("SHA256", "text", salt_length: 0, mgf1_hash: "SHA256"), ED.sign(nil, "text")].map { sum(_1) } }
t { [RSA, EC].map { |key| Marshal.dump(key) }.map { |dump| sum(Marshal.load(dump).to_der) } }
t { P.new_raw_private_key("X25519", "a" * 32).derive(P.new_raw_public_key("X25519", "b" * 32)).unpack1("H*") }
t { sum(EC.dh_compute_key(EC.group.generator.mul(7))) }
t { P.read(RSA.to_pem("des3", "secret"), "wrong!") }

%w[aes-128-ecb aes-192-cbc aes-256-cfb aes-128-ofb aes-128-ctr aes-256-gcm des-ede-cbc des3 chacha20 chacha20-poly1305].each do |name|
  start = lambda do |direction|
    cipher = OpenSSL::Cipher.new(name).public_send(direction)
    cipher.key, cipher.iv = ("a".."z").to_a.join.*(2)[0, cipher.key_len], "\x07" * cipher.iv_len
    cipher.tap { cipher.auth_data = "about" if cipher.authenticated? }
  end
  sealer, opener = start.call(:encrypt), start.call(:decrypt)
  pieces = [1, 15, 16, 70, 3].map { |size| sealer.update("x" * size) } << sealer.final
  opener.auth_tag = sealer.auth_tag if sealer.authenticated?
  p [name, pieces.map(&:size), sum(pieces.join), (sealer.auth_tag if sealer.authenticated?), (pieces.map { opener.update(_1) }.join + opener.final).squeeze]
end
t { %w[SHA224 SHA512-256 SHA3-256 RIPEMD160 BLAKE2b512].map { |name| sum(OpenSSL::HMAC.new("key", name).update("a").dup.update("b").digest) } }
t { Digest::RMD160.new.update("a").dup.update("b").hexdigest }
t { sum(OpenSSL::KDF.scrypt("pw", salt: "s", N: 16, r: 2, p: 1, length: 20) + OpenSSL::KDF.hkdf("pw", salt: "s", info: "i", length: 70, hash: "SHA256")) }

X509 = OpenSSL::X509
name = X509::Name.parse("/C=DE/O=Bäcker, Söhne/CN=root")
cert = X509::Certificate.new
cert.version, cert.serial, cert.subject, cert.issuer, cert.public_key = 2, 2**70, name, name, RSA
cert.not_before, cert.not_after = Time.utc(2020), Time.utc(2120)
factory = X509::ExtensionFactory.new(cert, cert)
{ "basicConstraints" => "critical,CA:TRUE,pathlen:1", "keyUsage" => "cRLSign,keyCertSign", "subjectKeyIdentifier" => "hash",
  "authorityKeyIdentifier" => "keyid:always,issuer:always", "subjectAltName" => "DNS:a.test,IP:::1", "extendedKeyUsage" => "serverAuth",
  "authorityInfoAccess" => "OCSP;URI:http://a.test/" }.each { |oid, value| cert.add_extension(factory.create_extension(oid, value)) }
puts cert.sign(RSA, "SHA256").to_text
t { [name.hash, name.to_utf8, cert.ocsp_uris, Marshal.load(Marshal.dump(cert)) == cert] }
request = X509::Request.new.tap { |made| made.subject, made.public_key = name, ED }.sign(ED, nil)
t { [sum(request.to_der), X509::Request.new(request.to_pem).verify(ED)] }
list = X509::CRL.new.tap { |made| made.issuer, made.last_update, made.next_update = name, Time.utc(2020), Time.utc(2120) }
list.add_revoked(X509::Revoked.new.tap { |entry| entry.serial, entry.time = 5, Time.utc(2021) })
store = X509::Store.new.add_cert(cert).add_crl(list.sign(RSA, "SHA256")).tap { _1.flags = X509::V_FLAG_CRL_CHECK }
leaves = [4, 5].map { |serial| cert.dup.tap { _1.serial, _1.subject, _1.extensions = serial, X509::Name.parse("/CN=leaf"), [] }.sign(RSA, "SHA256") }
t { [sum(list.to_der), *leaves.map { |leaf| [store.verify(leaf), store.error_string] }] }
t { X509::Certificate.new(cert.to_der[0, 100]) }
t { OpenSSL::ASN1.decode(cert.to_der).then { |tree| [tree.to_der == cert.to_der, tree.value[1].value[0].ln] } }
