package engine

// History moves a tab through the pages that it has shown.
type History interface{}
