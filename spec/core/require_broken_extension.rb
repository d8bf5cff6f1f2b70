require "tmpdir"
Dir.mktmpdir do |dir|
  File.write("#{dir}/broken.#{RbConfig::CONFIG["DLEXT"]}", "junk")
  %w[broken absent].each do |name|
    require "#{dir}/#{name}"
  rescue LoadError => e
    p e.path&.delete_prefix(dir)
  end
end
