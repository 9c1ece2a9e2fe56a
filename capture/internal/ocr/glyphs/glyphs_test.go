package glyphs

import (
	"bytes"
	"slices"
	"testing"
)

func TestTheWeightsAreThoseOfThisNetwork(t *testing.T) {
	if !bytes.Equal(Trained().Encode(), weights) {
		t.Error("weights.bin is of another shape\nrun: make train-glyphs")
	}
}

func TestTrainingTellsALetterFromItsAccentedForm(t *testing.T) {
	plain, accented := Example{Class: slices.Index(Alphabet, 'e')}, Example{Class: slices.Index(Alphabet, 'é')}
	for i := range 40 {
		plain.Patch[200+i], accented.Patch[200+i], accented.Patch[i/4] = 200, 200, 200
	}
	network := Train(slices.Repeat([]Example{plain, accented}, 100), 5)
	for _, e := range []Example{plain, accented} {
		if chance := network.Chances(&e.Patch)[e.Class]; chance < 0.9 {
			t.Errorf("%c has the chance %.2f", Alphabet[e.Class], chance)
		}
	}
}
