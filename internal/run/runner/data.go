package runner

import "context"

// data is what a run has learnt for the variables that have no value before it.
type data struct{}

func (r *run) beginData() {}

func (r *run) tearDown(context.Context) {}
