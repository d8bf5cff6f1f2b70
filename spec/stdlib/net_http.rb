require "net/http"
require "open-uri"

server = TCPServer.new("127.0.0.1", 0)
base = URI("http://127.0.0.1:#{server.addr[1]}")
replies = {
  "/chunks" => "200 OK\r\nTransfer-Encoding: chunked\r\nContent-Type: text/plain; charset=UTF-8\r\n\r\n2\r\nab\r\n2;x\r\né\r\n0\r\n\r\n",
  "/moved" => "302 Found\r\nLocation: /chunks\r\nContent-Length: 0\r\n\r\n",
  "/absent" => "404 Not Found\r\nSet-Cookie: a\r\nSet-Cookie: b\r\nContent-Length: 2\r\n\r\nno",
  "/broken" => "fine\r\n\r\n"
}
Thread.new do
  loop do
    Thread.new(server.accept) do |peer|
      while (head = peer.gets("\r\n\r\n"))
        echo = head.lines.sort.join.sub(/:\d+/, "") + peer.read(head[/Content-Length: (\d+)/, 1].to_i)
        peer.write "HTTP/1.1 ", replies.fetch(head.split[1]) { "200 OK\r\nContent-Length: #{echo.bytesize}\r\n\r\n#{echo}" } unless head["/silent"]
      end
    end
  end
end

p Net::HTTP.get(base + "/a?b=1"), Net::HTTP.post_form(base + "/form", "q" => "a b").body
Net::HTTP.start(base.host, base.port) do |http|
  p http.get("/chunks").body, http.put("/put", "{}", "Content-Type" => "application/json").body
  absent = http.get("/absent")
  p absent, absent.get_fields("set-cookie"), absent.to_hash, (absent.value rescue [$!.class, $!.message])
  p((http.get("/broken") rescue $!.class), (http.get("/", "X" => "a\nb") rescue $!.class))
  http.read_timeout = 0.05
  p((http.post("/silent", "", "Content-Type" => "text/plain") rescue $!.class))
end
URI.open("#{base}/moved") { |io| p io.read, io.status, io.base_uri.path, io.content_type, io.charset }
p (base + "/chunks").read, (URI.open("#{base}/absent") rescue [$!.message, $!.io.read])

p Net::HTTP.start("far.test", 80, base.host, base.port, "me", "pw") { |http| http.get("/proxied").body }
upload = Net::HTTP::Post.new(base + "/upload")
upload.set_form([%w[a é], ["f", StringIO.new("data"), { filename: "f.txt" }]], "multipart/form-data", boundary: "B")
p Net::HTTP.start(base.host, base.port) { |http| http.request(upload).body }
