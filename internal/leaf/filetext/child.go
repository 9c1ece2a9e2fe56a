package filetext

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"time"

	"browserproof/internal/leaf/limits"
)

// A damaged PDF can make its parser loop, overflow its stack or ask for all memory, and Go recovers
// from none of those. So the parser runs in a second copy of this program, which can be ended.

// childArgument makes any program that imports this package read a PDF from its standard input, and exit.
const childArgument = "--browserproof-read-pdf"

func init() {
	if len(os.Args) != 2 || os.Args[1] != childArgument {
		return
	}
	debug.SetMaxStack(64 << 20)
	go exitPastLimits()
	answer := os.Stdout
	os.Stdout = os.Stderr // the parser prints some of its complaints
	data, err := io.ReadAll(os.Stdin)
	if err != nil || json.NewEncoder(answer).Encode(readPDF(data)) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// exitPastLimits also ends a child whose parent has gone.
func exitPastLimits() {
	var memory runtime.MemStats
	for began := time.Now(); time.Since(began) < limits.PDFTime && memory.HeapAlloc < limits.PDFMemory; runtime.ReadMemStats(&memory) {
		time.Sleep(50 * time.Millisecond)
	}
	os.Exit(1)
}

func readInChild(path string) (r reading) {
	if info, err := os.Stat(path); err == nil && info.Size() > limits.PDFBytes {
		return reading{Unread: fmt.Sprintf("it is a PDF of more than %d MiB", limits.PDFBytes>>20)}
	}
	data, errRead := os.ReadFile(path)
	self, errSelf := os.Executable()
	if errRead != nil || errSelf != nil {
		return reading{Unread: "the reader of PDFs could not be started"}
	}
	ctx, cancel := context.WithTimeout(context.Background(), limits.PDFTime)
	defer cancel()
	child := exec.CommandContext(ctx, self, childArgument)
	child.Stdin = bytes.NewReader(data)
	answer, err := child.Output()
	if err != nil || json.Unmarshal(answer, &r) != nil {
		return reading{Unread: "it is a PDF that is damaged, or takes too much time or memory to read"}
	}
	return r
}
