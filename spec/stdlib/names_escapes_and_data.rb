%w[cgi/escape csv optparse uri].each { require it }

p OptionParser.new.banner
p CGI.escape("a *~")
p CSV.parse_line("1,,x", converters: :all, nil_value: 0)
p ["//c", "", "x", "?z", "#g"].map { (URI("http://a/b?q#f") + it).to_s }
p DATA.lineno, DATA.gets, $.
__END__
first
