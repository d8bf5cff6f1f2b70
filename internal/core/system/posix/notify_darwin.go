package posix

// source polls all the descriptors together, since kqueue refuses terminals.
// A pipe tells it that there is a new one.
type source struct{ pipe [2]int }

func (s *source) open() (err error) {
	s.pipe, err = Pipe()
	return err
}

func (s *source) arm(int, Events) error {
	_, _ = Write(s.pipe[1], []byte{0}) // if the pipe is full, it has been told
	return nil
}

func (s *source) run() {
	for scratch := make([]byte, 512); ; {
		watches := []Watch{{FD: s.pipe[0], Wanted: Readable}}
		notifier.mutex.Lock()
		for fd := range notifier.subscribers {
			watches = append(watches, Watch{FD: fd, Wanted: wantedOf(fd)})
		}
		notifier.mutex.Unlock()
		err := Poll(watches, -1)
		_, _ = Read(s.pipe[0], scratch)
		for _, w := range watches[1:] {
			if w.Ready != 0 || err != nil {
				announce(w.FD)
			}
		}
	}
}
