# Writes and reads binary records and Base64.
sum = 0
blob = (0..255).to_a.pack("C*") * 4
400_000.times do |i|
  id, kind, weight, name = [i, i & 0xffff, i * 0.5, "record"].pack("NnGA8").unpack("NnGA8")
  sum += id + kind + weight.to_i + name.size
  sum += [blob].pack("m").unpack1("m").unpack("n*").size if i % 32 == 0
end
puts sum
