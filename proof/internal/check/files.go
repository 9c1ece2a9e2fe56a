package check

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"

	"browserproof/internal/leaf/limits"
	"browserproof/proof/internal/archive"
	"browserproof/proof/internal/layout"
)

// checkFiles holds each signed name against its own digest, and lists what else
// is in the folder. It returns the very bytes that it hashed for the file called keep.
func (v *Verification) checkFiles(folder fs.FS, signed layout.Digests, keep string) []byte {
	var kept bytes.Buffer
	v.signed = signed
	v.Files = slices.AppendSeq(v.Files, maps.Keys(signed))
	slices.Sort(v.Files)
	for _, name := range v.Files {
		hash := sha256.New()
		var to io.Writer = hash
		if name == keep {
			to = io.MultiWriter(hash, &kept)
		}
		switch err := layout.CopyFile(to, folder, name, limits.EvidenceFileBytes); {
		case errors.Is(err, fs.ErrNotExist):
			v.fail("missing", name, name+" is missing")
		case err != nil:
			v.fail("unreadable", name, err.Error())
		case hex.EncodeToString(hash.Sum(nil)) != signed[name]:
			v.fail("changed", name, name+" was changed after it was signed")
		}
	}
	v.listUnsigned(folder, signed)
	return kept.Bytes()
}

// listUnsigned lists the files that the signature does not cover. It enters only
// folders that hold signed files, so that a large tree beside the proof does not slow
// it down.
func (v *Verification) listUnsigned(folder fs.FS, signed layout.Digests) {
	parents := map[string]bool{".": true}
	for name := range signed {
		for dir := path.Dir(name); !parents[dir]; dir = path.Dir(dir) {
			parents[dir] = true
		}
	}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case parents[name] && !entry.IsDir():
			v.fail("unreadable", name, name+" is not a plain folder")
		case parents[name], signed[name] != "", name == layout.BundleFile, layout.IsSystemFile(name) && !entry.IsDir():
		case entry.IsDir():
			v.Unsigned = append(v.Unsigned, name+"/")
			return fs.SkipDir
		default:
			v.Unsigned = append(v.Unsigned, name)
		}
		return nil
	})
	if err != nil {
		v.fail("unreadable", "", err.Error())
	}
}

// ReadFile returns one of the signed files of an authentic proof. It reads the
// folder or zip again, and fails if the content is no longer what was signed.
func (v *Verification) ReadFile(name string) ([]byte, error) {
	if !v.Authentic || v.signed[name] == "" {
		return nil, fmt.Errorf("%s is not a signed file of an authentic proof: %w", name, fs.ErrNotExist)
	}
	folder, closer, signed, err := Reopen(v)
	if err != nil {
		return nil, err
	}
	defer func() { _ = closer.Close() }()
	return layout.ReadFile(folder, name, signed[name])
}

// Reopen opens verified evidence again. It may have changed since, so the caller
// must hold whatever it reads against the digests that were signed.
func Reopen(v *Verification) (fs.FS, io.Closer, layout.Digests, error) {
	folder, closer, err := archive.Open(v.path)
	return folder, closer, v.signed, err
}
