package pictures

import (
	"image"
	"testing"

	"browserproof/capture/internal/pixels"
)

func TestACloseUpHoldsItsSubjectAndKeepsTheMasks(t *testing.T) {
	window := image.Rect(0, 0, 1280, 720)
	for subject, want := range map[image.Rectangle]image.Rectangle{
		image.Rect(600, 300, 640, 320):   image.Rect(410, 240, 830, 380),
		image.Rect(0, 0, 40, 20):         image.Rect(0, 0, 420, 140),
		image.Rect(1270, 710, 1400, 800): image.Rect(860, 580, 1280, 720),
		image.Rect(0, 100, 1280, 720):    image.Rect(0, 100, 1280, 520),
		{}:                               window,
	} {
		view := &View{Shot: &Shot{png: pixels.Encode(image.NewRGBA(window))}, Scale: 1, masks: []image.Rectangle{window}}
		view.forget()
		closeUp, err := view.CloseUp(subject)
		if err != nil {
			t.Fatal(err)
		}
		img, err := pixels.Decode(closeUp.png)
		if err != nil {
			t.Fatal(err)
		}
		if closeUp.cut != want || img.Rect.Size() != want.Size() {
			t.Errorf("%v: cut %v as a picture of %v, want %v", subject, closeUp.cut, img.Rect.Size(), want)
		}
		if img.At(5, 5) != maskColour.C {
			t.Errorf("%v: a masked pixel is %v", subject, img.At(5, 5))
		}
	}
}
