package limits

import "time"

// Limits on reading the text of a download. What lies past one of them could not be told.
const (
	// FileTextBytes is how much of a file's text is searched.
	FileTextBytes = 16 << 20
	// FileMatchBytes is the length of the longest match that the evidence records.
	FileMatchBytes = 64 << 10
	// PDFBytes is the size of a PDF, and PDFMemory and PDFTime are what reading one may take.
	PDFBytes  = 64 << 20
	PDFMemory = 1 << 30
	PDFTime   = 30 * time.Second
)
