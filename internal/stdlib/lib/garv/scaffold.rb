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
        def path = @path ||= PACKED ? File.join(Gems.default_home, IN_EXECUTABLE) : write(files)
        def default_gems = BUILT_IN.to_h { |name, version, feature| spec(name, version, ["#{feature}.rb"]) }.merge(bundler_files)

        private

        def files
          quoted = "'#{RbConfig.ruby.gsub("'") { "'\\''" }}'"
          commands = %w[gem bundle].to_h { ["bin/#{it}", "#!/bin/sh\nexec #{quoted} #{it} \"$@\"\n"] }
          { "executable" => RbConfig.ruby, **default_gems, **commands }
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

        def write(files)
          # The name changes with the contents, so a folder that exists is up to date.
          name = files.flatten.join.b.unpack("Q*").reduce(0) { |sum, word| ((sum * 1_000_003) + word) % ((2**61) - 1) }.to_s(36)
          place = File.join(Gems.default_home, "support", name)
          create(place, files) unless File.directory?(place)
          place
        rescue SystemCallError # a home that cannot be written to
          require "tmpdir"
          scratch = Dir.mktmpdir("garv")
          at_exit { FileUtils.remove_entry(scratch) }
          File.join(scratch, name).tap { create(it, files) }
        end

        def create(place, files)
          fresh = "#{place}.#{Process.pid}"
          files.each do |name, text|
            Pathname(path = File.join(fresh, name)).dirname.descend { make_folder(it) }
            File.write(path, text, perm: name.start_with?("bin/") ? 0o755 : 0o644)
          end
          File.symlink(RbConfig.ruby, File.join(fresh, "bin/ruby"))
          File.rename(fresh, place)
        rescue Errno::ENOTEMPTY, Errno::EEXIST # another garv has just done the same
          require "fileutils"
          FileUtils.remove_entry(fresh)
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
