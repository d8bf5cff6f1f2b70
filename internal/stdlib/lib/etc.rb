# frozen_string_literal: true

# The system's users, groups and limits. Users and groups come from the files in /etc.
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
    def numbered(field, id) = find(field, Integer.try_convert(id) || raise(TypeError, "no implicit conversion of #{id.class} into Integer"))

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

    def find(field, value) = entries.find { it[field] == value } || raise(ArgumentError, "can't find #{@noun} for #{value}")
  end

  USERS = Database.new("passwd", "user") { |fields| Passwd.new(*fields[0, 2], *fields[2, 2].map(&:to_i), *fields[4, 3]) }
  GROUPS = Database.new("group", "group") { |name, password, id, members| Group.new(name, password, id.to_i, members.to_s.split(",")) }

  FIXED_ON_LINUX = {
    SC_HOST_NAME_MAX: 64, SC_LOGIN_NAME_MAX: 256, SC_NGROUPS_MAX: 65_536, SC_RE_DUP_MAX: 32_767, SC_STREAM_MAX: 16,
    SC_SYMLOOP_MAX: nil, SC_TTY_NAME_MAX: 32, SC_TZNAME_MAX: nil, SC_VERSION: 200_809
  }.freeze

  # What sysconf knows. As in C, nil stands for a limit that is not fixed.
  LIMITS = {
    SC_ARG_MAX: -> { Process.getrlimit(:STACK).first / 4 }, SC_CHILD_MAX: -> { Process.getrlimit(:NPROC).first },
    SC_OPEN_MAX: -> { Process.getrlimit(:NOFILE).first }, SC_PAGESIZE: -> { PAGE_SIZE }, SC_PAGE_SIZE: -> { PAGE_SIZE },
    SC_NPROCESSORS_ONLN: -> { nprocessors }, SC_NPROCESSORS_CONF: -> { nprocessors }, SC_CLK_TCK: -> { 100 },
    **(RUBY_PLATFORM.include?("linux") ? FIXED_ON_LINUX : {}).transform_values { |value| -> { value } }
  }.freeze
  private_constant :Database, :USERS, :GROUPS, :FIXED_ON_LINUX, :LIMITS
  LIMITS.each_key.with_index { |name, number| const_set(name, number) }
  CS_PATH = 0

  { Passwd => USERS, Group => GROUPS }.each do |record, database|
    record.extend(Enumerable).define_singleton_method(:each) { |&block| block ? database.each(&block) || self : to_enum }
  end

  def self.passwd(&block) = block ? USERS.each(&block) : getpwent
  def self.group(&block) = block ? GROUPS.each(&block) : getgrent

  module_function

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
  def confstr(name) = name == CS_PATH ? +"/bin:/usr/bin" : raise(Errno::EINVAL, "confstr")

  def sysconf(name)
    raise Errno::EINVAL, "sysconf" unless name.between?(0, LIMITS.size - 1)

    LIMITS.values[name].call.then { it if it && it < Process::RLIM_INFINITY / 4 }
  end
end
