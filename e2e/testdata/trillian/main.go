// Trillian serves the Merkle tree behind a version 1 Rekor, at the address in its argument.
//
// Trillian's own commands are a server and a sequencer that share a SQL database.
// This runs the same two in one process, over Trillian's storage in memory. It is
// a module of its own, so that browserproof does not depend on Trillian.
package main

import (
	"context"
	"log"
	"net"
	"os"
	"time"

	"github.com/google/trillian"
	"github.com/google/trillian/extension"
	sequencer "github.com/google/trillian/log"
	"github.com/google/trillian/quota"
	"github.com/google/trillian/server"
	"github.com/google/trillian/server/admin"
	"github.com/google/trillian/storage/memory"
	"github.com/google/trillian/util/clock"
	"google.golang.org/grpc"
)

func main() {
	listener, err := net.Listen("tcp", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	trees := memory.NewTreeStorage()
	registry := extension.Registry{
		AdminStorage: memory.NewAdminStorage(trees), LogStorage: memory.NewLogStorage(trees, nil), QuotaManager: quota.Noop(),
	}
	info := sequencer.OperationInfo{Registry: registry, BatchSize: 50, NumWorkers: 1, RunInterval: 100 * time.Millisecond, TimeSource: clock.System}
	go sequencer.NewOperationManager(info, sequencer.NewSequencerManager(registry, 0)).OperationLoop(context.Background())

	rpc := grpc.NewServer()
	trillian.RegisterTrillianAdminServer(rpc, admin.New(registry, nil))
	trillian.RegisterTrillianLogServer(rpc, server.NewTrillianLogRPCServer(registry, clock.System))
	log.Fatal(rpc.Serve(listener))
}
