require "erb"
p 15_000.times.sum { |i| ERB.new("<% 3.times do |j| %>cell <%= i + j %>\n<% end %>").result(binding).size }
