require "rubygems/version"
require "did_you_mean/levenshtein"

p DidYouMean::Levenshtein.distance("kitten", "sitting")
versions = %w[1.10 1.2.0 1.2 1.2.a 1.2.0.rc1 1.2-beta 0.9.9 1.2.b.1 2].map { Gem::Version.new(it) }
p versions.sort_by.with_index { |version, at| [version, at] }.map(&:to_s)
versions.each { p [it, it.segments, it.canonical_segments, it.prerelease?, it.release.to_s, it.bump.to_s, it.approximate_recommendation] }
["~> 1.2", "~> 1.2.0", ["> 1", "!= 1.2"], "1.2", "<= 1.2.a", []].each do |conditions|
  requirement = Gem::Requirement.new(conditions)
  p [requirement.to_s, requirement.none?, requirement.exact?, versions.grep(requirement).map(&:to_s)]
end
p Gem::Version.new("1.0") == Gem::Version.new("1"), Gem::Version.new("1.0").eql?(Gem::Version.new("1")), Gem::Version.new("3.1") >= "3"
p((Gem::Version.new("one") rescue $!.message), (Gem::Requirement.new("about 1") rescue $!.message))
begin
  gem "no-such-gem"
rescue LoadError => e
  p e.class, e.name
end
