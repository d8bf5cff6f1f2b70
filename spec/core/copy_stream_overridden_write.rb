# From a source that is no file, the data goes through the destination's own write.
%w[delegate stringio tempfile].each { require it }
loud = Module.new { def write(text) = super(text.upcase) }
Tempfile.create do |file|
  IO.copy_stream(StringIO.new("one "), SimpleDelegator.new(file).extend(loud))
  IO.copy_stream(StringIO.new("two"), file.extend(loud))
  file.flush
  p File.read(file.path)
end
