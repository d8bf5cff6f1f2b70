require "openssl"

%w[MD5 sha1 SHA256 SHA-384 SHA512].each { |name| puts OpenSSL::HMAC.hexdigest(name, "clé" * 50, "text"), OpenSSL::Digest.hexdigest(name, "a") }
mac = OpenSSL::HMAC.new("key", OpenSSL::Digest.new("SHA256")) << "a"
p mac.dup.update("b").base64digest, mac.hexdigest, mac.reset == OpenSSL::HMAC.new("key", "SHA256")
p OpenSSL::Digest::SHA256.hexdigest("a"), OpenSSL::Digest::SHA1.new("a").name, OpenSSL::Digest.new("md5").digest_length
p OpenSSL.secure_compare("a", "ab"), OpenSSL.fixed_length_secure_compare("ab", "ab")
p((OpenSSL::Digest.new("none") rescue $!.class))
