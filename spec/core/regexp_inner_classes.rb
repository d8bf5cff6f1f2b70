# A class inside a class neither ends a range nor makes a hyphen suspect.
def Warning.warn(message, **) = print(message[/warning: [^:]*/], " ")

%w{[[[:digit:]]-_.] [[a]-_] [a[x]-c] [a-[x]c] [a-[x]] [[a][b]-z] [+[b]-.] [\\d[b]-z] [a-c[x]-z]}.each do |source|
  print source, " "
  puts (" ".."~").grep(Regexp.new(source)).join
rescue RegexpError => e
  puts e.message
end
