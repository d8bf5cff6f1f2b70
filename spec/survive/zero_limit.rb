# A limit that converts to zero would give empty lines for ever.
[0, 0.0, 0.5, 1r / 3].each do |limit|
  [-> { readlines(limit) }, -> { ARGF.readlines("a", limit) }, -> { ARGF.each_line(limit) {} }].each do |read|
    read.call
  rescue ArgumentError => e
    puts e.message
  end
end
