require "csv"
require "tmpdir"
["a,b\r\n\r\n1,\"x\r\ny\"\r\n", "a,b\r1,2", "a,\"b", "a,b\"c", "\"a\"b", "a\n\xff", "a,,\"\"\n", "a\nb\r\n"].each do |text|
  p CSV.parse(text)
rescue CSV::MalformedCSVError => e
  p e.message
end
Dir.mktmpdir do |dir|
  File.write(path = "#{dir}/a.csv", "\uFEFFName,Born On\r\nÉva,2024-03-05\r\n\r\nBo,7\r\n")
  p CSV.read(path), CSV.table(path).map(&:to_h), CSV.read(path, headers: true, skip_blanks: true, converters: %i[date numeric]).to_a
  File.binwrite(path, "é;1\n".encode("ISO-8859-1"))
  p CSV.read(path, encoding: "ISO-8859-1:UTF-8", col_sep: ";")
end
puts(CSV.generate(headers: %w[a b], write_headers: true) { |csv| csv << { "b" => "x,\"y" } << ["", nil] })
p CSV.parse_line(" a , \"b\" ", strip: true), CSV.parse_line("a\"b,\"c\"d", liberal_parsing: true)
