require "uri"
p 80_000.times.sum { |i| URI.parse("https://example.com/a/b?page=#{i}").query.size }
