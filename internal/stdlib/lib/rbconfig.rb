# frozen_string_literal: true

# How this Ruby was built, and where it is.
module RbConfig
  cpu, os = RUBY_PLATFORM.split("-", 2)
  vendor, shared = os == "darwin" ? %w[apple dylib] : %w[pc so]
  major, minor, teeny = RUBY_VERSION.split(".")
  bindir, _, name = EXECUTABLE.rpartition("/")

  prefix = bindir.rpartition("/").first

  TOPDIR = nil # the library lies inside the binary, not in a tree on disk
  CONFIG = {
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "ruby_version" => "#{major}.#{minor}.0", "RUBY_PROGRAM_VERSION" => RUBY_VERSION, "RUBY_API_VERSION" => "#{major}.#{minor}",
    "ruby_install_name" => name, "RUBY_INSTALL_NAME" => name, "RUBY_BASE_NAME" => "garv", "EXEEXT" => "", "DLEXT" => "so",
    "prefix" => prefix, "bindir" => bindir, "libdir" => "#{prefix}/lib", "datadir" => "#{prefix}/share", "sysconfdir" => "/etc",
    "rubylibdir" => __dir__, "archdir" => __dir__, "rubyarchdir" => __dir__, "sitelibdir" => "#{prefix}/lib/garv/site_ruby",
    "arch" => RUBY_PLATFORM, "host" => RUBY_PLATFORM, "host_cpu" => cpu, "host_os" => os, "target_cpu" => cpu, "target_os" => os,
    "PATH_SEPARATOR" => ":", "ENABLE_SHARED" => "no", "CROSS_COMPILING" => "no", "SOEXT" => shared, "LIBEXT" => "a",
    "UNICODE_VERSION" => "17.0.0", "UNICODE_EMOJI_VERSION" => "17.0", "RUBY_SO_NAME" => "garv", "LIBRUBY" => "", "LIBRUBY_SO" => "none",
    "sitedir" => "#{prefix}/lib/garv/site_ruby", "vendordir" => "#{prefix}/lib/garv/vendor_ruby", "mandir" => "#{prefix}/share/man",
    "build" => RUBY_PLATFORM, "target" => RUBY_PLATFORM, "host_vendor" => vendor, "configure_args" => "", "AR" => "ar", "STRIP" => "strip",
    "rubylibprefix" => "#{prefix}/lib/garv", "exec_prefix" => prefix, "sbindir" => "#{prefix}/sbin", "libexecdir" => "#{prefix}/libexec",
    "datarootdir" => "#{prefix}/share", "localstatedir" => "#{prefix}/var", "includedir" => "#{prefix}/include", "topdir" => __dir__,
    "ridir" => "#{prefix}/share/ri", "RI_BASE_NAME" => "ri", "ruby_version_dir_name" => "#{major}.#{minor}.0", "libdirname" => "libdir",
    "sitearch" => RUBY_PLATFORM, "sitearchdir" => "#{prefix}/lib/garv/site_ruby/#{RUBY_PLATFORM}", "archlibdir" => "#{prefix}/lib",
    "vendorlibdir" => "#{prefix}/lib/garv/vendor_ruby", "vendorarchdir" => "#{prefix}/lib/garv/vendor_ruby/#{RUBY_PLATFORM}",
    "rubyhdrdir" => "#{prefix}/include/garv", "rubyarchhdrdir" => "#{prefix}/include/garv/#{RUBY_PLATFORM}",
    "build_cpu" => cpu, "build_os" => os, "build_vendor" => vendor, "target_vendor" => vendor, "SHELL" => "/bin/sh", "OBJEXT" => "o",
    "program_transform_name" => "s,x,x,", "EXECUTABLE_EXTS" => "", "NULLCMD" => ":", "DESTDIR" => "", "LIBRUBY_A" => "",
    "LIBRUBY_RELATIVE" => "no", "RUBYW_INSTALL_NAME" => "", "rubyw_install_name" => "", "RUBY_DEVEL" => "no",
    **%w[CC CXX CPP CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LIBS DLDFLAGS LDSHARED warnflags optflags debugflags].to_h { [it, ""] }
  }.transform_values(&:dup)
  MAKEFILE_CONFIG = CONFIG.transform_values(&:dup)

  def self.ruby = EXECUTABLE.dup
  def self.expand(text, config = CONFIG) = text.replace(text.gsub(/\$[({](\w+)[)}]/) { config.fetch(Regexp.last_match(1), it) })
end

CROSS_COMPILING = nil unless defined?(CROSS_COMPILING)
