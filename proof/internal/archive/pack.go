package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"slices"

	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

// ErrDamaged is wrapped by the error of [Pack] for a proof that is changed or incomplete.
var ErrDamaged = errors.New("the proof is damaged")

// Pack writes the proof or suite in dir to w as a zip. The same proof always gives the
// same bytes.
func Pack(dir string, w io.Writer) error {
	folder, closer, err := Open(dir)
	if errors.Is(err, ErrZip) {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	} else if err != nil {
		return err
	}
	defer func() { _ = closer.Close() }()
	files, err := contents(folder)
	if err != nil {
		return err
	}
	return writeZip(w, folder, files)
}

// contents returns the files that a proof or a suite says it has. A digest is "" where it gives none.
func contents(folder fs.FS) (layout.Digests, error) {
	files, err := proofContents(folder)
	if _, isSuite := files[layout.SummaryFile]; isSuite {
		return suiteContents(folder, files)
	}
	return files, err
}

func proofContents(folder fs.FS) (layout.Digests, error) {
	bundle, err := layout.ReadFile(folder, layout.BundleFile, "")
	if errors.Is(err, fs.ErrNotExist) {
		return unsignedContents(folder)
	} else if err != nil {
		return nil, err
	}
	claimed, err := sign.UnverifiedStatement(bundle)
	if err != nil {
		return nil, fmt.Errorf("%w: %s cannot be read: %w", ErrDamaged, layout.BundleFile, err)
	}
	claimed.Files[layout.BundleFile] = layout.DigestOf(bundle)
	return claimed.Files, nil
}

func unsignedContents(folder fs.FS) (layout.Digests, error) {
	if _, isSuite := layout.ReadSummary(folder); isSuite {
		return layout.Digests{layout.SummaryFile: "", layout.IndexFile: ""}, nil
	}
	data, err := layout.ReadFile(folder, layout.ReportFile, "")
	if err != nil {
		return nil, fmt.Errorf("there is no proof to pack: %w\n%s", err, openHint)
	}
	report, err := schema.ParseReport(data)
	if err != nil {
		return nil, err
	}
	files := layout.Digests{}
	for _, file := range layout.RequiredFiles(report) {
		if !layout.IsEvidenceName(file.Name) {
			return nil, fmt.Errorf("%w: %q cannot be a file of a proof", ErrDamaged, file.Name)
		}
		if files[file.Name] == "" {
			files[file.Name] = file.Digest
		}
	}
	return files, nil
}

// writeZip stores files as they are: most of a proof is PNG, and a compressor's
// output changes between releases.
func writeZip(w io.Writer, folder fs.FS, files layout.Digests) error {
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data, err := layout.ReadFile(folder, name, files[name])
		if err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		// A raw entry has its size in front, which readers that stream a zip need.
		header := &zip.FileHeader{
			Name: name, Method: zip.Store, CreatorVersion: 20, ReaderVersion: 20,
			CRC32: crc32.ChecksumIEEE(data), CompressedSize64: uint64(len(data)), UncompressedSize64: uint64(len(data)),
			ModifiedDate: 1<<5 | 1, // 1 January 1980; a raw entry ignores Modified.
		}
		header.SetMode(0o644)
		entry, err := archive.CreateRaw(header)
		if err == nil {
			_, err = entry.Write(data)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// suiteContents adds the files of a suite's proofs to its own.
func suiteContents(folder fs.FS, files layout.Digests) (layout.Digests, error) {
	summary, ok := layout.ReadSummary(folder)
	if !ok {
		return nil, fmt.Errorf("%w: %s cannot be read", ErrDamaged, layout.SummaryFile)
	}
	dirs, err := layout.ProofDirs(summary)
	for _, dir := range dirs {
		var inner layout.Digests
		inside, subErr := fs.Sub(folder, dir)
		if err = subErr; err == nil {
			inner, err = proofContents(inside)
		}
		if err != nil {
			break
		}
		for name, digest := range inner {
			files[dir+"/"+name] = digest
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return files, nil
}
