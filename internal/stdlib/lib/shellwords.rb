# frozen_string_literal: true

# Splits and quotes words as the POSIX shell does.
module Shellwords
  VERSION = "0.2.2"

  PIECE = /(?<space>\s+)|'(?<single>[^'\0]*)'|"(?<double>(?:[^"\\\0]|\\[^\0])*)"|\\(?<escaped>[^\0])|(?<plain>[^\s'"\\\0]+|\\\z)|./m
  private_constant :PIECE

  module_function

  def shellsplit(line)
    words = []
    word = nil
    line.scan(PIECE) do |space, single, double, escaped, plain|
      next word = nil if space

      text = single || plain || escaped&.sub("\n") { "\\\n" } || double&.gsub(/\\[$`"\\\n]/) { it[1] }
      unless text
        stray = Regexp.last_match
        problem = stray[0] == "\0" ? "Nul character" : "Unmatched quote"
        raise ArgumentError, "#{problem} at #{stray.begin(0)}: #{"..." unless stray.pre_match.empty?}#{stray}"
      end
      word ? word << text : words << (word = text.dup)
    end
    words
  end

  def shellescape(word)
    word = word.to_s
    raise ArgumentError, "NUL character" if word.include?("\0")

    word.empty? ? +"''" : word.gsub(%r{[^\w.,:+/@-]}) { it == "\n" ? "'\n'" : "\\#{it}" }
  end

  def shelljoin(words) = words.map { Shellwords.shellescape(it) }.join(" ")

  alias shellwords shellsplit
  module_function :shellwords

  class << self
    alias split shellsplit
    alias escape shellescape
    alias join shelljoin
  end
end

class String
  def shellsplit = Shellwords.split(self)
  def shellescape = Shellwords.escape(self)
end

class Array
  def shelljoin = Shellwords.join(self)
end
