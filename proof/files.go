package proof

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"

	"browserproof/internal/leaf/limits"
)

// checkFiles holds each signed name against its own digest, and lists what else
// is in the folder. It returns the very bytes that it hashed for the file called keep.
func (v *Verification) checkFiles(folder fs.FS, signed digests, keep string) []byte {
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
		switch err := copyFile(to, folder, name, limits.EvidenceFileBytes); {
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

// listUnsigned enters only folders that hold signed files, so that a proof
// beside a large tree verifies as quickly as any.
func (v *Verification) listUnsigned(folder fs.FS, signed digests) {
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
		case parents[name], signed[name] != "", name == bundleFile, isLitter(name) && !entry.IsDir():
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
