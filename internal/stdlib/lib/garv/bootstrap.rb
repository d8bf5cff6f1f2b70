# frozen_string_literal: true

require "digest"
require "fileutils"
require "net/http"
require "openssl"
require "yaml"

module Garv
  module Gems
    # Installs RubyGems and Bundler for the first time. The gem rubygems-update holds both.
    class Bootstrap
      GEM = "rubygems-update"
      DEFAULT_SOURCE = "https://rubygems.org"
      MOST_REDIRECTS = 5

      class Failure < StandardError; end

      # A line of the source's compact index, such as "4.0.16 |checksum:2f0c…,ruby:>= 3.2.0".
      Release = Data.define(:version, :checksum, :ruby) do
        def self.parse(line)
          version, _, terms = line.partition(/ [^|]*\|/)
          terms = terms.split(",").to_h { it.partition(":").values_at(0, 2) }
          new(Gem::Version.new(version), terms["checksum"], terms.fetch("ruby", ">= 0").split("&")) if version.match?(/\A\d+(\.\d+)*\z/)
        end

        def runs_here? = Gem::Requirement.new(ruby).satisfied_by?(Gem.ruby_version)
        def name = "#{GEM}-#{version}"
      end

      def initialize(command, arguments)
        @command = command
        @arguments = arguments
      end

      # Returns the folder that then holds rubygems.rb.
      def install
        file = @arguments.find { File.basename(it).match?(/\A#{GEM}-[\d.]+\.gem\z/o) && File.file?(it) }
        file ? shelve(File.basename(file, ".gem"), File.binread(file)) : download
      rescue Failure, SystemCallError, SocketError, IOError, Timeout::Error, OpenSSL::SSL::SSLError, ArgumentError,
             Net::HTTPBadResponse, URI::InvalidURIError, Psych::Exception => e
        abort <<~TEXT
          garv: cannot install RubyGems: #{e.message}
          "garv #{@command}" needs the gem #{GEM}, version #{VERSION} if possible. Do one of these:
            name a source that has it:       garv gem sources --add URL
            copy its file to this machine:   garv gem install --local #{GEM}-#{VERSION}.gem
            use the copy of another Ruby:    export GARV_RUBYGEMS=THAT_RUBY/lib/ruby/4.0.0
        TEXT
      rescue Interrupt
        abort "garv: interrupted; RubyGems is not installed"
      end

      private

      def say(text) = $stderr.puts("garv: #{text}")

      def download
        source = URI("#{configured_source.delete_suffix("/")}/")
        say "installing RubyGems and Bundler from #{shown(source)}"
        releases = fetch(source + "info/#{GEM}").lines(chomp: true).filter_map { Release.parse(it) }.select(&:runs_here?)
        release = releases.find { it.version.to_s == VERSION } || releases.max_by(&:version)
        raise Failure, "#{shown(source)} has no #{GEM} for this Ruby" unless release

        gem = fetch(source + "gems/#{release.name}.gem", progress: true)
        raise Failure, "#{release.name}.gem does not match the index's checksum" unless Digest::SHA256.hexdigest(gem) == release.checksum

        shelve(release.name, gem)
      end

      # The first of: the command line, the Gemfile and Bundler's mirror of its source, and the gemrc files.
      def configured_source
        named = @arguments.flat_map { it.start_with?("--") ? it.split("=", 2) : it }.each_cons(2)
                          .find { |option, value| %w[--source -s --add -a].include?(option) && value.match?(/\Ahttps?:/) }
        named&.last || (source_of_bundle if @command == "bundle") || source_in_gemrc || DEFAULT_SOURCE
      end

      def source_of_bundle
        gemfile = ENV.fetch("BUNDLE_GEMFILE") { Pathname.pwd.ascend.map { it + "Gemfile" }.find(&:file?) }
        source = File.read(gemfile, encoding: "bom|utf-8")[/^\s*source[\s(]*["'](https?:[^"']+)/, 1] if gemfile && File.file?(gemfile)
        configs = [File.expand_path("../.bundle/config", gemfile || "Gemfile"), File.join(Dir.home, ".bundle/config")]
        settings = [settings_in(configs[0]), ENV.to_h, settings_in(configs[1])]
        keys = ["#{source&.delete_suffix("/")}/", "all"].map { "BUNDLE_MIRROR__#{it.gsub(".", "__").gsub("-", "___").upcase}" }
        keys.product(settings).filter_map { |key, table| table[key] }.first || source
      end

      def source_in_gemrc
        config = ENV.fetch("XDG_CONFIG_HOME") { File.join(Dir.home, ".config") }
        files = [*ENV.fetch("GEMRC", "").split(":").reverse, File.join(Dir.home, ".gemrc"), File.join(config, "gem/gemrc"), "/etc/gemrc"]
        files.lazy.filter_map { settings_in(it).values_at(:sources, "sources").flatten.compact.first }.first
      end

      def settings_in(file) = (YAML.safe_load_file(file, permitted_classes: [Symbol]) if File.file?(file)).then { it.is_a?(Hash) ? it : {} }

      def shown(uri) = uri.dup.tap { it.user = it.password = nil }

      # The index vouches for the gem, so nothing may be able to alter either on its way.
      def fetch(uri, progress: false, redirects: MOST_REDIRECTS)
        secure = uri.scheme == "https"
        raise Failure, "#{shown(uri)} is not https" unless secure || uri.hostname.to_s.match?(/\A(localhost|127(\.\d+){3}|::1)\z/)

        request = Net::HTTP::Get.new(uri)
        request.basic_auth(*[uri.user, uri.password].map { URI.decode_uri_component(it.to_s) }) if uri.user
        body = "".b
        response = Net::HTTP.start(uri.hostname, uri.port, use_ssl: secure, open_timeout: 15) do |http|
          http.request(request) { read(it, body, progress) if it.is_a?(Net::HTTPOK) }
        end
        return body if response.is_a?(Net::HTTPOK)
        raise Failure, "#{shown(uri)} answers #{response.code} #{response.message}" unless response["location"] && redirects.positive?

        fetch(uri + response["location"], progress:, redirects: redirects - 1)
      end

      def read(response, body, progress)
        response.read_body do |piece|
          body << piece
          $stderr.print("\rgarv: #{body.size / 1000} kB") if progress && $stderr.tty?
        end
        return unless progress

        $stderr.print("\r") if $stderr.tty?
        say "downloaded #{body.size / 1000} kB"
      end

      # One rename makes the copy visible, so an interrupted install leaves none.
      def shelve(name, gem)
        place = File.join(Gems.shelf, name)
        FileUtils.mkdir_p(Gems.shelf)
        File.open(Gems.shelf) do |shelf|
          shelf.flock(File::LOCK_EX) # another garv may be doing the same
          unpack(gem, place) unless File.directory?(place)
        end
        say "installed #{name} in #{place}"
        File.join(place, "lib")
      end

      def unpack(gem, place)
        FileUtils.rm_rf(fresh = File.join(Gems.shelf, ".unpacking")) # left by an install that was killed
        Dir.mkdir(fresh)
        Gems.unpack(gem, fresh)
        raise Failure, "the gem does not hold RubyGems" unless File.file?(File.join(fresh, "lib/rubygems/gem_runner.rb"))

        File.rename(fresh, place)
      ensure
        FileUtils.rm_rf(fresh)
      end
    end
  end
end
