# frozen_string_literal: true

# The system's users, groups and limits. Users and groups come from the files in /etc, and on macOS also from the directory service.
module Etc
  VERSION = "1.4.6"

  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  # One of the files, with the place that reading it has reached.
  class Database
    def initialize(name, noun, &entry)
      @name = name
      @noun = noun
      @entry = entry
    end

    def entries = File.foreach("/etc/#{@name}", chomp: true).grep(/\A[^#]\S*:/).map { @entry.call(it.split(":", -1)) }
    def next = (@rest ||= entries).shift
    def rewind = @rest = nil

    def named(name) = find(:name, String.try_convert(name) || raise(TypeError, "no implicit conversion of #{name.class} into String"))

    def numbered(field, given)
      id = Integer.try_convert(given) or raise TypeError, "no implicit conversion of #{given.class} into Integer"
      raise RangeError, "integer #{id} too big to convert to 'unsigned int'" if id >= 1 << 32

      find(field, id)
    end

    def each(&)
      raise "parallel #{@name} iteration" if @iterating

      begin
        @iterating = true
        entries.each(&)
        nil
      ensure
        @iterating = false
      end
    end

    private

    def find(field, value)
      entries.find { it[field] == value } || from_system(value) || raise(ArgumentError, "can't find #{@noun} for #{value}")
    end

    def from_system(key) = (Etc.__send__(:ask_system, @name.to_sym, key)&.then(&@entry) if RUBY_PLATFORM.include?("darwin"))
  end

  USERS = Database.new("passwd", "user") { |fields| Passwd.new(*fields[0, 2], *fields[2, 2].map(&:to_i), *fields[4, 3]) }
  GROUPS = Database.new("group", "group") { |name, password, id, members| Group.new(name, password, id.to_i, members.to_s.split(",")) }

  private_constant :Database, :USERS, :GROUPS

  { Passwd => USERS, Group => GROUPS }.each do |record, database|
    record.extend(Enumerable).define_singleton_method(:each) { |&block| block ? database.each(&block) || self : to_enum }
  end

  module_function

  def passwd(&block) = block ? USERS.each(&block) : USERS.next
  def group(&block) = block ? GROUPS.each(&block) : GROUPS.next
  def getlogin = ENV.fetch("USER", nil)&.dup
  def getpwnam(name) = USERS.named(name)
  def getpwuid(id = Process.uid) = USERS.numbered(:uid, id)
  def getpwent = USERS.next
  def setpwent = USERS.rewind
  def endpwent = USERS.rewind
  def getgrnam(name) = GROUPS.named(name)
  def getgrgid(id = Process.gid) = GROUPS.numbered(:gid, id)
  def getgrent = GROUPS.next
  def setgrent = GROUPS.rewind
  def endgrent = GROUPS.rewind
  def sysconfdir = +"/etc"
  def systmpdir = +"/tmp"
end

require "etc/limits"
