# frozen_string_literal: true

require_relative "../rubygems"

Bundler::StubSpecification.prepend(Garv::Gems::NothingToBuild)
