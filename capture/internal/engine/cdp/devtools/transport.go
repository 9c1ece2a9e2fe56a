package devtools

import (
	"bufio"
	"errors"
	"io"

	"browserproof/capture/internal/engine"
)

type pipe struct {
	in     *bufio.Reader
	source io.Closer
	out    io.WriteCloser
}

// Pipe is the transport of --remote-debugging-pipe: messages that end in a zero byte.
func Pipe(in io.ReadCloser, out io.WriteCloser) engine.Transport {
	return pipe{bufio.NewReaderSize(in, 1<<16), in, out}
}

func (p pipe) Read() ([]byte, error) {
	message, err := p.in.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p pipe) Write(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

func (p pipe) Close() error { return errors.Join(p.out.Close(), p.source.Close()) }
