package htmlreport

import (
	"io"

	"browserproof/htmlreport/internal/index"
	"browserproof/schema"
)

// Index writes a suite's index.html, which links to the reports and pictures beside it.
func Index(w io.Writer, s *schema.Summary) error { return index.Write(w, s) }
