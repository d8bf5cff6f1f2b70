// Package attach is the client of package console, and the JSON messages between them.
package attach

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// A Request is source to evaluate, or the wish to stop the source that is running.
type Request struct {
	Source    string `json:"source,omitempty"`
	Interrupt bool   `json:"interrupt,omitempty"`
}

// A Reply is output, or with Done, how the source has ended.
type Reply struct {
	Output     string `json:"output,omitempty"`
	Done       bool   `json:"done,omitempty"`
	Result     string `json:"result,omitempty"`
	Error      string `json:"error,omitempty"`
	Incomplete bool   `json:"incomplete,omitempty"` // more lines are needed
}

// A Client is a session with a console.
type Client struct {
	conn    *os.File
	replies *json.Decoder
}

// Dial opens a session.
func Dial(path string) (*Client, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	conn := os.NewFile(uintptr(fd), path)
	if err := syscall.Connect(fd, &syscall.SockaddrUnix{Name: path}); err != nil {
		return nil, errors.Join(&os.PathError{Op: "connect", Path: path, Err: err}, conn.Close())
	}
	return &Client{conn, json.NewDecoder(conn)}, nil
}

// Close ends the session.
func (c *Client) Close() error { return c.conn.Close() }

// Send sends a request.
func (c *Client) Send(request Request) error { return json.NewEncoder(c.conn).Encode(request) }

// Evaluate runs source in the service, and writes what it prints to out. Ctrl-C stops it.
func (c *Client) Evaluate(source string, out io.Writer) (reply Reply, err error) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer close(interrupts)
	defer signal.Stop(interrupts)
	go func() {
		for range interrupts {
			_ = c.Send(Request{Interrupt: true}) // a broken connection shows below
		}
	}()
	for err = c.Send(Request{Source: source}); err == nil && !reply.Done; {
		reply = Reply{}
		if err = c.replies.Decode(&reply); err == nil {
			_, err = io.WriteString(out, reply.Output)
		}
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the service has closed the console")
	}
	return reply, err
}
