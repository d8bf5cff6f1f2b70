# frozen_string_literal: true

module Garv
  module Gems
    # The files that RubyGems and Bundler expect of an installed Ruby, which garv, being one file, lacks:
    #
    #   bin/ruby, bin/gem, bin/bundle       for "#!/usr/bin/env ruby", and for programs that run the other two
    #   specifications/default/*.gemspec    the built-in libraries and Bundler, as default gems
    #   gems/bundler-VERSION/exe/bundle
    #
    # They are written once for each executable and copy of RubyGems. Only core classes are used here: a
    # library that was loaded now could not be replaced by the version that a Gemfile asks for.
    module Scaffold
      IN_EXECUTABLE = "support/packed" # where "garv build" puts the default gems

      class << self
        def path = @path ||= PACKED ? File.join(Gems.default_home, IN_EXECUTABLE) : write_files(files)
        def default_gems = BUILT_IN.to_h { |name, version, feature| spec(name, version, ["#{feature}.rb"]) }.merge(bundler_files)

        # Returns a copy of just RubyGems and Bundler from the library of another Ruby. With that whole folder on the
        # load path, where Bundler also puts it for child processes, its other files would hide the built-in ones.
        def extract(lib)
          copy = write("#{lib} #{File.mtime(File.join(lib, "rubygems.rb")).to_f}") do |place|
            Dir.glob("{rubygems,bundler}{.rb,/**/*}", File::FNM_DOTMATCH, base: lib).each do |name|
              next if name.start_with?("rubygems/defaults/") || !File.file?(source = File.join(lib, name))

              put(File.join(place, "lib", name), File.binread(source))
            end
          end
          File.join(copy, "lib")
        end

        private

        # RubyGems, Bundler and Rails write the second name into the first line of the scripts that they make.
        def interpreters = ["bin/ruby", "bin/#{File.basename(RbConfig.ruby)}"].uniq

        def files
          quoted = "'#{RbConfig.ruby.gsub("'") { "'\\''" }}'"
          commands = %w[gem bundle].to_h { ["bin/#{it}", "#!/bin/sh\nexec #{quoted} #{it} \"$@\"\n"] }
          { "executable" => [RbConfig.ruby, *interpreters].join("\n"), **default_gems, **commands }
        end

        def bundler_files
          lib = Gems.bundler_lib or return {}
          version = File.read(File.join(lib, "bundler/version.rb"))[/VERSION = "([^"]+)"/, 1]
          start = <<~RUBY
            %w[bundler bundler/friendly_errors bundler/cli].each { require it }
            Bundler.with_friendly_errors { Bundler::CLI.start(ARGV, debug: true) }
          RUBY
          own = File.expand_path("../exe/bundle", lib) # the copy in a Ruby's library has none
          [spec("bundler", version, %w[bundler.rb bundler/setup.rb bundler/inline.rb], %w[bundle]),
           ["gems/bundler-#{version}/exe/bundle", File.file?(own) ? File.read(own) : start]].to_h
        end

        def spec(name, version, features, executables = [])
          ["specifications/default/#{name}-#{version}.gemspec", <<~RUBY]
            # -*- encoding: utf-8 -*-
            # stub: #{name} #{version} ruby lib

            Gem::Specification.new(#{name.dump}, #{version.dump}) do |s|
              s.summary, s.authors, s.files = "Built into garv", ["garv"], #{features}
              s.bindir, s.executables = "exe", #{executables}
            end
          RUBY
        end

        def write_files(files)
          write(files.flatten.join) do |place|
            files.each { |name, text| put(File.join(place, name), text, name.start_with?("bin/") ? 0o755 : 0o644) }
            interpreters.each { File.symlink(RbConfig.ruby, File.join(place, it)) }
          end
        end

        # Returns a folder that the block has filled. Its name changes with key, so one that exists is up to date.
        def write(key, &)
          name = "#{key}#{" " * 7}".unpack("Q*").reduce(0) { |sum, word| ((sum * 1_000_003) + word) % ((2**61) - 1) }.to_s(36)
          place = File.join(Gems.default_home, "support", name)
          create(place, &) unless File.directory?(place)
          place
        rescue SystemCallError # a home that cannot be written to
          require "tmpdir"
          scratch = Dir.mktmpdir("garv")
          at_exit { FileUtils.remove_entry(scratch) }
          File.join(scratch, name).tap { create(it, &) }
        end

        def create(place)
          yield fresh = "#{place}.#{Process.pid}"
          File.rename(fresh, place)
        rescue Errno::ENOTEMPTY, Errno::EEXIST # another garv has just done the same
          require "fileutils"
          FileUtils.remove_entry(fresh)
        end

        def put(path, text, perm = 0o644)
          Pathname(path).dirname.descend { make_folder(it) }
          File.binwrite(path, text, perm:)
        end

        def make_folder(path)
          Dir.mkdir(path) unless File.directory?(path)
        rescue Errno::EEXIST
          nil
        end
      end
    end
  end
end
