# frozen_string_literal: true

require "random/formatter"

# Random numbers and text from the operating system's generator.
module SecureRandom
  VERSION = "0.4.1"
  extend Random::Formatter

  def self.bytes(count) = gen_random(count)
  def self.gen_random(count) = Random.urandom(count)
end
