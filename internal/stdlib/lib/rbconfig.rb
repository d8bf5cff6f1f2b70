# frozen_string_literal: true

# How this Ruby was built, and where it is.
module RbConfig
  cpu, os = RUBY_PLATFORM.split("-", 2)
  major, minor, teeny = RUBY_VERSION.split(".")
  bindir, _, name = EXECUTABLE.rpartition("/")

  TOPDIR = bindir.rpartition("/").first
  CONFIG = {
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "ruby_version" => "#{major}.#{minor}.0", "RUBY_PROGRAM_VERSION" => RUBY_VERSION, "RUBY_API_VERSION" => "#{major}.#{minor}",
    "ruby_install_name" => name, "RUBY_INSTALL_NAME" => name, "RUBY_BASE_NAME" => "garv", "EXEEXT" => "", "DLEXT" => "so",
    "prefix" => TOPDIR, "bindir" => bindir, "libdir" => "#{TOPDIR}/lib", "datadir" => "#{TOPDIR}/share", "sysconfdir" => "/etc",
    "rubylibdir" => __dir__, "archdir" => __dir__, "rubyarchdir" => __dir__, "sitelibdir" => "#{TOPDIR}/lib/garv/site_ruby",
    "arch" => RUBY_PLATFORM, "host" => RUBY_PLATFORM, "host_cpu" => cpu, "host_os" => os, "target_cpu" => cpu, "target_os" => os,
    "PATH_SEPARATOR" => ":", "ENABLE_SHARED" => "no", "CROSS_COMPILING" => "no"
  }.transform_values(&:dup)

  def self.ruby = EXECUTABLE.dup
end
