# frozen_string_literal: true

# Pseudo-terminals, for running a program that expects a user.
module PTY
  # What check can raise once the child has ended or stopped.
  class ChildExited < RuntimeError
    attr_reader :status
  end

  class << self
    # Gives the master, which the program holds, and the slave, which acts as a terminal.
    def open
      master_fd, slave_fd, name = open_pair
      pair = [IO.new(master_fd, "r+", path: "masterpty:#{name}"), File.new(slave_fd, "r+", path: name)].each { it.sync = true }
      return pair unless block_given?

      begin
        yield pair
      ensure
        pair.each(&:close)
      end
    end

    def check(pid, raises = false)
      status = Process::Status.wait(pid, Process::WNOHANG | Process::WUNTRACED)
      return if status.nil? || status.pid.negative?
      return status unless raises

      state = status.signaled? ? "signaled" : (status.stopped? ? "stopped" : "exited")
      error = ChildExited.new("pty - #{state}: #{pid}")
      error.instance_variable_set(:@status, status)
      raise error
    end

    private

    # Returns a reader and a writer of the master, and the pid.
    def start(command)
      self.open do |master, slave|
        pid = start_session(slave, *command)
        ends = %w[r w].map { |mode| File.new(master.dup.tap { it.autoclose = false }.fileno, mode, path: slave.path) }
        ends.last.sync = true
        [*ends, pid]
      end
    end
  end

  module_function

  # Takes the arguments of Kernel#spawn. With no command it runs the user's shell.
  def spawn(*command)
    command.insert(command.size == 2 ? 1 : command.size, ENV.fetch("SHELL", "/bin/sh")) if command.all?(Hash)
    session = PTY.__send__(:start, command)
    return session unless block_given?

    begin
      yield session
      nil
    ensure
      Process.detach(session.last) unless Process::Status.wait(session.last, Process::WNOHANG)
    end
  end
  alias getpty spawn
  module_function :getpty
end
