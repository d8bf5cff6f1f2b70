# A block gives the key to count a request under, or nil to leave it out.
count "Busiest sections", top: 2 do |request|
  request.path[%r{\A/[^/?]*}]
end

count "Failures" do |request|
  "#{request.status} #{request.verb}" if request.failed?
end
