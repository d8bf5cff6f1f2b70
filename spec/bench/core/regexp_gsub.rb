# Rewrites text with templates, a table and a block.
text = "Dear {{name}}, your <b>OrderNumber</b> is 12345 &   shipsToday at 10:30.\n" * 200
escapes = { "<" => "&lt;", ">" => "&gt;", "&" => "&amp;" }
sum = 0
300.times do
  sum += text.gsub(/[<>&]/, escapes).size
  sum += text.gsub(/([a-z])([A-Z])/, '\1_\2').size
  sum += text.gsub(/\{\{(\w+)\}\}/) { $1.upcase }.size
  sum += text.gsub(/\s+/, " ").size
end
puts sum
