// Package glyphs names one character from its ink alone. It knows the accents and signs that PP-OCR's
// recognizers lack, and unlike them it is not swayed by the characters around it.
//
// It has a layer of filters and one hidden layer. `make train-glyphs` makes its weights, from strings that a browser draws.
package glyphs

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// The size of a [Patch].
const (
	Columns = 18
	Rows    = 26
)

// A Patch is the ink of one character, row by row, and then some measures of it and its line. All are from 0 to 255.
type Patch [Columns*Rows + measures]byte

// The places of the measures in a [Patch]. They tell O from 0, whose shape in one font is that of the other in the next.
const (
	// FixedPitch is set if all the line's characters take the same room.
	FixedPitch = Columns*Rows + iota
	// Wider and Narrower say by how much it differs from the line's figures, and AsWide that it hardly does.
	Wider
	Narrower
	AsWide
	measures = iota
)

// Alphabet has the characters that are known.
var Alphabet = []rune("!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_abcdefghijklmnopqrstuvwxyz{|}~" +
	"€£¥°±µàáâãäåæçèéêëìíîïñòóôõöøùúûüýßœąăćčęěğıłńňőřśšşůűźżžÀÁÂÃÄÅÆÇÈÉÊÍÎÑÓÔÕÖØÚÜČŁŚŠŞŻŽ")

const hidden = 160

// A Network has the weights. A character's score is the sum of its letter's and its accent's,
// so that what is learned about an accent on one letter serves for all.
type Network struct {
	Filters filterBank
	// In has a last row for the bias.
	In  [features + 1][hidden]float32
	Out [parts][hidden]float32
	// Bias has one entry for each character.
	Bias [256]float32
}

// parts has room for the letters and the accents.
const parts = 128

// partsOf has, for each character, the rows of Out for its letter and for its accent.
var partsOf = func() (all [][2]int) {
	var known []rune
	row := func(r rune) int {
		if !slices.Contains(known, r) {
			known = append(known, r)
		}
		return slices.Index(known, r)
	}
	for _, r := range Alphabet {
		split := append([]rune(norm.NFD.String(string(r))), 0)
		all = append(all, [2]int{row(split[0]), row(split[1])})
	}
	return all
}()

//go:embed weights.bin
var weights []byte

// Digest is the SHA-256 of the weights.
func Digest() [sha256.Size]byte { return sha256.Sum256(weights) }

// weightUnit is what 1 stands for in the file, which has each weight in 16 bits.
const weightUnit = 1.0 / 2048

// Trained returns the network that is built in.
var Trained = sync.OnceValue(func() *Network {
	n, rest := &Network{}, weights
	n.eachWeight(func(w *float32) {
		*w, rest = float32(int16(binary.LittleEndian.Uint16(rest)))*weightUnit, rest[2:]
	})
	return n
})

// Encode returns the weights as the file has them.
func (n *Network) Encode() []byte {
	var file bytes.Buffer
	n.eachWeight(func(w *float32) {
		file.Write(binary.LittleEndian.AppendUint16(nil, uint16(int16(max(math.MinInt16, min(math.MaxInt16, math.Round(float64(*w/weightUnit))))))))
	})
	return file.Bytes()
}

func (n *Network) eachWeight(visit func(*float32)) {
	for row := range n.Filters {
		for k := range n.Filters[row] {
			visit(&n.Filters[row][k])
		}
	}
	for _, rows := range [][][hidden]float32{n.In[:], n.Out[:]} {
		for i := range rows {
			for k := range rows[i] {
				visit(&rows[i][k])
			}
		}
	}
	for i := range n.Bias {
		visit(&n.Bias[i])
	}
}

// Chances returns the chance of each character of [Alphabet].
func (n *Network) Chances(p *Patch) []float64 {
	_, chances := n.forward(n.Filters.featuresOf(p))
	return chances
}

func (n *Network) forward(found []feature) (active [hidden]float32, chances []float64) {
	active = n.In[features]
	for _, f := range found {
		addScaled(active[:], n.In[f.index][:], f.value)
	}
	for k := range active {
		active[k] = max(0, active[k])
	}
	var scores [parts]float32
	for i := range scores {
		scores[i] = dot(&n.Out[i], &active)
	}
	chances = make([]float64, len(Alphabet))
	for i, part := range partsOf {
		chances[i] = float64(scores[part[0]] + scores[part[1]] + n.Bias[i])
	}
	best, sum := slices.Max(chances), 0.0
	for i := range chances {
		chances[i] = math.Exp(chances[i] - best)
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return active, chances
}

// addScaled takes most of the time, so it goes eight numbers at a time. The length of from is a multiple of that.
func addScaled(to, from []float32, by float32) {
	for ; len(from) >= 8 && len(to) >= 8; to, from = to[8:], from[8:] {
		to[0], to[1], to[2], to[3] = to[0]+by*from[0], to[1]+by*from[1], to[2]+by*from[2], to[3]+by*from[3]
		to[4], to[5], to[6], to[7] = to[4]+by*from[4], to[5]+by*from[5], to[6]+by*from[6], to[7]+by*from[7]
	}
}

func dot(a, b *[hidden]float32) float32 {
	var s0, s1, s2, s3 float32
	for k := 0; k < hidden-3; k += 4 {
		s0, s1, s2, s3 = s0+a[k]*b[k], s1+a[k+1]*b[k+1], s2+a[k+2]*b[k+2], s3+a[k+3]*b[k+3]
	}
	return s0 + s1 + s2 + s3
}
