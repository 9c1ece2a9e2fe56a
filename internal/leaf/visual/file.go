// Package visual compares two pictures as a person would: by what they show, and not by how it was rasterised.
package visual

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"os"

	"browserproof/internal/leaf/limits"
)

// MaskColour is what masks are painted in. A pixel of exactly this colour, in either picture, is not compared.
var MaskColour = color.RGBA{0x44, 0x47, 0x42, 0xff}

// ReadFile returns a PNG file's bytes, having checked its size and its header but not decoded it.
func ReadFile(path string) ([]byte, error) {
	if _, err := sizeOf(path); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return data, check(bytes.NewReader(data), int64(len(data)))
}

// Digest returns the SHA-256 of what [ReadFile] would, without holding the file in memory.
func Digest(path string) (string, error) {
	size, err := sizeOf(path)
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if err := check(file, size); err != nil {
		return "", err
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.LimitReader(file, size)); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func sizeOf(path string) (int64, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, errors.New("it is not a plain file")
	case info.Size() > limits.BaselineBytes:
		return 0, fmt.Errorf("it is larger than %d MiB", limits.BaselineBytes>>20)
	}
	return info.Size(), nil
}

func check(file io.ReaderAt, size int64) error {
	head, tail := make([]byte, min(size, 1024)), make([]byte, min(size, 1024))
	// A failed read leaves zeros, which are refused below.
	_, _ = file.ReadAt(head, 0)
	_, _ = file.ReadAt(tail, size-int64(len(tail)))
	config, err := png.DecodeConfig(bufio.NewReader(io.NewSectionReader(file, 0, size)))
	switch {
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return errors.New("it is a Git LFS pointer, and not the picture; fetch it with git lfs pull")
	case errors.Is(err, io.ErrUnexpectedEOF), err == nil && !bytes.Contains(tail, []byte("IEND")):
		return errors.New("it is cut short")
	case err != nil:
		return fmt.Errorf("it is not a PNG: %w", err)
	case int64(config.Width)*int64(config.Height) > limits.PagePixels:
		return fmt.Errorf("it is %d × %d px, which is more than %d million pixels", config.Width, config.Height, limits.PagePixels/1_000_000)
	}
	return nil
}

// Decode reads a PNG that is within the limits. What is transparent becomes white.
func Decode(data []byte) (*image.RGBA, error) {
	if err := check(bytes.NewReader(data), int64(len(data))); err != nil {
		return nil, err
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if rgba, ok := img.(*image.RGBA); ok {
		return rgba, nil
	}
	rgba := image.NewRGBA(img.Bounds())
	draw.Draw(rgba, rgba.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(rgba, rgba.Rect, img, image.Point{}, draw.Over)
	return rgba, nil
}
