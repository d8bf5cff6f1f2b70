# Gems require single parts of these libraries.
%w[uri openssl json erb open3 digest].each { require it }
{
  "uri/file" => "URI::File", "uri/mailto" => "URI::MailTo", "uri/wss" => "URI::WSS", "uri/rfc2396_parser" => "URI::RFC2396_Parser",
  "openssl/digest" => "OpenSSL::Digest", "openssl/hmac" => "OpenSSL::HMAC", "json/version" => "JSON::VERSION",
  "erb/compiler" => "ERB::Compiler", "open3/version" => "Open3::VERSION", "digest/version" => "Digest::VERSION"
}.each do |part, constant|
  require part
  puts "#{part}: #{Object.const_get(constant).class}"
end
