# Takes lines of delimited text apart without regexps.
text = Array.new(2000) { |i| "  #{i},user#{i % 97}@example.org, Some Name #{i % 13} ,#{i * 0.25},key=value#{i}\n" }.join
sum = 0
110.times do
  text.each_line do |line|
    id, mail, name, price, pair = line.strip.split(",")
    sum += id.to_i + price.to_f.to_i + mail.index("@") + name.split.size
    sum += pair.partition("=").last.size if pair.start_with?("key") && mail.end_with?(".org")
    sum += mail[0, 4].size + name.strip.downcase.tr("a-m", "n-z").count("o")
  end
end
puts sum
