# frozen_string_literal: true

# Measures and reports how long code takes.
module Benchmark
  VERSION = "0.5.0"
  BENCHMARK_VERSION = "2002-04-25"
  CAPTION = "      user     system      total        real\n"
  FORMAT = "%10.6u %10.6y %10.6t %10.6r\n"

  # The times of one measurement, in seconds.
  class Tms
    CAPTION = Benchmark::CAPTION
    FORMAT = Benchmark::FORMAT
    TIMES = %i[utime stime cutime cstime real].freeze
    DIRECTIVES = { "u" => :utime, "y" => :stime, "U" => :cutime, "Y" => :cstime, "t" => :total, "r" => :real, "n" => :label }.freeze
    private_constant :TIMES, :DIRECTIVES

    attr_reader(*TIMES, :label)

    def initialize(*values)
      @utime, @stime, @cutime, @cstime, @real = Array.new(TIMES.size) { values[it] || 0.0 }
      @label = values[TIMES.size].to_s
    end

    def total = utime + stime + cutime + cstime
    def to_a = to_h.values
    def to_h = [:label, *TIMES].to_h { [it, public_send(it)] }
    def to_s = format
    def add(&) = self + Benchmark.measure(&)

    def add!(&)
      _, @utime, @stime, @cutime, @cstime, @real = add(&).to_a
      self
    end

    %i[+ - * /].each do |operator|
      define_method(operator) do |other|
        Tms.new(*TIMES.map { public_send(it).public_send(operator, other.is_a?(Tms) ? other.public_send(it) : other) })
      end
    end

    def format(template = nil, *args)
      text = (template || FORMAT).gsub(/%[-+.\d]*[uyUYtrn]/) do |directive|
        field = DIRECTIVES[directive[-1]]
        shown = "#{directive.chop}#{field == :label ? "s" : "f"}" % public_send(field)
        field == :real ? "(#{shown})" : shown
      end
      template ? text % args : text
    end
  end

  # Collects the blocks that bmbm is to run twice.
  class Job
    attr_reader :list

    def initialize(width)
      @width = width
      @list = []
    end

    def width = [@width, *list.map { it.first.length }].max

    def item(label = "", &block)
      raise ArgumentError, "no block" unless block

      list << [label.to_s, block]
      self
    end
    alias report item
  end

  # Measures each block as it is given.
  class Report
    attr_reader :list, :format

    def initialize(width = 0, format = nil)
      @width = width
      @format = format
      @list = []
    end

    def width = [@width, *list.map { it.label.length }].max
    def item(label = "", *, &) = Benchmark.measure(label, &).tap { list << it }
    alias report item
  end

  module_function

  def realtime
    start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    yield
    Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
  end

  def ms(&) = Benchmark.realtime(&) * 1000

  def measure(label = "", &)
    before = Process.times
    real = Benchmark.realtime(&)
    Tms.new(*Process.times.to_a.zip(before.to_a).map { |now, earlier| now - earlier }, real, label)
  end

  def benchmark(caption = "", label_width = nil, format = nil, *labels)
    report = Report.new(label_width ? label_width + 1 : 1, format)
    extra = yield report
    width = report.width
    print " " * width, caption unless caption.empty?
    report.list.each { print it.label.ljust(width), it.format(format) }
    extra.grep(Tms).each { print (labels.shift || it.label).ljust(width), it.format(format) } if extra.is_a?(Array)
    report.list
  end

  def bm(label_width = 0, *labels, &) = Benchmark.benchmark(CAPTION, label_width, FORMAT, *labels, &)

  def bmbm(label_width = 0)
    yield job = Job.new(label_width)
    width = job.width + 1
    row = ->(label, block) { Benchmark.measure(label, &block).tap { print label.ljust(width), it } }
    puts "Rehearsal ".ljust(width + CAPTION.length, "-")
    rehearsal = job.list.sum(Tms.new) { row.call(*it) }
    puts " #{rehearsal.format("total: %tsec")}".rjust(width + CAPTION.length, "-"), ""
    print " " * width, CAPTION
    job.list.map do |item|
      GC.start
      row.call(*item)
    end
  end
end
