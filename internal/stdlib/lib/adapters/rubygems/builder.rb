# frozen_string_literal: true

require_relative "../rubygems"

Gem::Ext::Builder.prepend(Garv::Gems::Building)
