# frozen_string_literal: true

require "fcntl"

# Reads and sets whether a descriptor blocks.
class IO
  def nonblock? = fcntl(Fcntl::F_GETFL).anybits?(File::NONBLOCK)

  def nonblock=(on)
    flags = fcntl(Fcntl::F_GETFL)
    fcntl(Fcntl::F_SETFL, on ? flags | File::NONBLOCK : flags & ~File::NONBLOCK)
  end

  def nonblock(on = true)
    before = nonblock?
    self.nonblock = on
    yield self
  ensure
    self.nonblock = before
  end
end
