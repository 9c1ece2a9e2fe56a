package proving

import (
	"context"

	"browserproof/capture"
	"browserproof/internal/leaf/browsername"
	"browserproof/internal/run/setup"
)

// OCR says where the models for drawn text are, and how to start a browser of our own for them.
func (o Options) OCR() *capture.OCROptions {
	own := Options{Browser: o.Browser, NoSandbox: o.NoSandbox}
	return &capture.OCROptions{Folder: setup.OCRFolder(), Launch: func(ctx context.Context) (*capture.Browser, error) {
		return own.launch(ctx, browsername.OrDefault(""), nil, nil)
	}}
}
