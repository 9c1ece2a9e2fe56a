package ocr

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/ocrfiles"
	"browserproof/schema"
)

//go:embed models.js
var modelsScript string

// partBytes is how much of a file goes to the browser in one message.
const partBytes = 3 << 20

// rememberedRuns bounds the answers that are kept. A look is taken many times, and mostly of the same pixels.
const rememberedRuns = 5000

// A recognizer is a model that reads one line, with the character for each of its classes. Class 0 is no character.
type recognizer struct {
	name     string
	alphabet []rune
}

// models runs the models in a context of their own, which has one blank tab and is never navigated.
type models struct {
	context          engine.Context
	realm            engine.Realm
	general, english recognizer
	detected         memory[[]int]
	recognized       memory[[][]guess]
}

// englishAlphabet is in the order of that model's classes, which its file does not record.
const englishAlphabet = "\x000123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~!\"#$%&'()*+,-./  "

func openModels(ctx context.Context, browser engine.Browser, dir string) (*models, error) {
	own, tab, err := browser.NewContext(ctx, engine.Settings{Viewport: schema.Viewport{Width: 200, Height: 200}}, func(engine.Event) {})
	if err != nil {
		return nil, err
	}
	m := &models{context: own, english: recognizer{ocrfiles.English.Path, []rune(englishAlphabet)}}
	if m.realm, err = tab.Isolate(ctx, `globalThis.models ??= (() => {"use strict";`+modelsScript+"\nreturn new Models()})()"); err == nil {
		err = m.load(ctx, dir)
	}
	if err != nil {
		m.close(ctx)
		return nil, err
	}
	return m, nil
}

func (m *models) close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	_ = m.context.Close(ctx) // it goes with its browser anyway
}

func (m *models) load(ctx context.Context, dir string) error {
	err := m.realm.Load(ctx, "onnxruntime", func() (string, error) {
		module, err := ocrfiles.Script.Read(dir)
		return asClassicScript(string(module)), err
	})
	if err != nil {
		return err
	}
	if _, err := m.send(ctx, dir, ocrfiles.Wasm, "useAsRuntime"); err != nil {
		return err
	}
	for _, file := range []ocrfiles.File{ocrfiles.Detector, ocrfiles.General, ocrfiles.English} {
		data, err := m.send(ctx, dir, file, "useAsModel")
		if err != nil {
			return err
		}
		if file == ocrfiles.General {
			m.general = recognizer{file.Path, alphabetIn(data)}
		}
	}
	return nil
}

// send hands a file to a method of the script, and returns the file.
func (m *models) send(ctx context.Context, dir string, file ocrfiles.File, method string) ([]byte, error) {
	data, err := file.Read(dir)
	if err != nil {
		return nil, err
	}
	for part := range slices.Chunk(data, partBytes) {
		if err := m.realm.Call(ctx, nil, "receive", base64.StdEncoding.EncodeToString(part)); err != nil {
			return nil, err
		}
	}
	return data, m.realm.Call(ctx, nil, method, file.Path)
}

var exports = regexp.MustCompile(`export\{[^}]*?(\w+) as default[^}]*\};`)

// asClassicScript rewrites the runtime's module, which an isolated script cannot import. It is given no means to make a request.
func asClassicScript(module string) string {
	const noNetwork = `"use strict"; let fetch, XMLHttpRequest, Worker, location;`
	module = strings.ReplaceAll(module, "import.meta.url", `"file:///runtime/"`)
	return "(() => {" + noNetwork + exports.ReplaceAllString(module, "globalThis.onnxRuntime = ${1};") + "\n})()"
}

// alphabetIn returns the alphabet from a model's metadata, where it is the value of the key "character", one a line.
func alphabetIn(model []byte) []rune {
	const key = "character\x12"
	field := model[bytes.LastIndex(model, []byte(key))+len(key):]
	length, at := binary.Uvarint(field)
	return []rune("\x00" + strings.ReplaceAll(string(field[at:][:length]), "\n", "") + " ")
}

// An input is a picture for a model: one plane of grey, or one each of blue, green and red.
type input struct {
	planes        []byte
	width, height int
}

// A memory has the answers of earlier runs, by a digest of what was asked.
type memory[T any] map[[sha256.Size]byte]T

// run calls a method of the script that runs a model, unless the answer is known.
func (known *memory[T]) run(ctx context.Context, realm engine.Realm, method, model string, in input) (answer T, err error) {
	key := sha256.Sum256(binary.AppendUvarint(append([]byte(model), in.planes...), uint64(in.width)))
	if answer, ok := (*known)[key]; ok {
		return answer, nil
	}
	if err := realm.Call(ctx, &answer, method, model, base64.StdEncoding.EncodeToString(in.planes), in.width, in.height); err != nil {
		return answer, failure{err}
	}
	if *known == nil || len(*known) >= rememberedRuns {
		*known = memory[T]{}
	}
	(*known)[key] = answer
	return answer, nil
}
