package ticket

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"browserproof"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/scratch"
	"browserproof/internal/run/fault"
	"browserproof/proof"
)

// Evidence is a private, verified copy of a proof or a suite, from which all that is sent comes.
type Evidence struct {
	verified *proof.Verification
	options  proof.VerifyOptions
	dir      *scratch.Folder
	archive  *zip.ReadCloser
	// signature is the digest of its bundle, which is the same however the evidence is zipped.
	signature string
}

// Load copies the proof or suite at path. It verifies twice: first the evidence as the
// user has it, to name what is wrong there, and then the very bytes to be sent.
func Load(path string, options proof.VerifyOptions) (*Evidence, error) {
	if _, err := requireAuthentic(path, options); err != nil {
		return nil, err
	}
	dir, err := scratch.New()
	if err != nil {
		return nil, fault.CannotCheck.Wrap(err)
	}
	e := &Evidence{options: options, dir: dir}
	if err := e.copyFrom(path); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func (e *Evidence) zipPath() string { return filepath.Join(e.dir.Path, "evidence.zip") }

func (e *Evidence) copyFrom(path string) error {
	file, err := os.Create(e.zipPath())
	if err == nil {
		err = proof.Pack(path, file)
		err = errors.Join(err, file.Close())
	}
	if errors.Is(err, proof.ErrDamaged) {
		return fault.NotAuthentic.Wrap(err)
	} else if err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	if e.verified, err = requireAuthentic(e.zipPath(), e.options); err != nil {
		return err
	}
	if e.archive, err = zip.OpenReader(e.zipPath()); err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	bundle, err := fs.ReadFile(e.archive, "proof.sigstore.json")
	e.signature = fmt.Sprintf("%x", sha256.Sum256(bundle))
	return fault.CannotCheck.Wrap(err)
}

// Close removes the copy.
func (e *Evidence) Close() {
	if e.archive != nil {
		_ = e.archive.Close()
	}
	e.dir.Remove()
}

// requireAuthentic accepts authentic evidence of any verdict, since a failure is worth publishing too.
func requireAuthentic(path string, options proof.VerifyOptions) (*proof.Verification, error) {
	v, err := browserproof.Verify(path, options)
	switch {
	case v == nil:
		return nil, err
	case !v.Authentic:
		return nil, fault.NotAuthentic.Wrap(fmt.Errorf("the proof is not authentic, so nothing was sent\n%w", err))
	}
	return v, nil
}

func tooLarge(what, advice string) error {
	return fmt.Errorf("%s larger than the limit of %d MiB for a ticket\n%s from \"browserproof pack\" another way", what, limits.TicketZipBytes>>20, advice)
}

// Parcel makes the parcel for the whole evidence. With a link, it has no files.
func (e *Evidence) Parcel(link *Link) (*Parcel, error) {
	v := e.verified
	var p *Parcel
	if link != nil {
		p = e.linkedParcel(*link)
	} else {
		if info, err := os.Stat(e.zipPath()); err == nil && info.Size() > limits.TicketZipBytes {
			return nil, tooLarge("the evidence is", "publish a suite with --by-story, or share the zip")
		}
		packed, err := os.ReadFile(e.zipPath())
		if err != nil {
			return nil, err
		} else if v.Report != nil {
			return proofParcel(packed, v)
		}
		p = zipParcel("suite", packed)
	}
	if v.Report != nil {
		p.headline, p.facts = describeProof(v)
	} else {
		p.headline, p.facts = describeSuite(v)
	}
	return p, nil
}

// linkedParcel begins a parcel that has no files.
func (e *Evidence) linkedParcel(link Link) *Parcel {
	var run string
	if v := e.verified; v.Report != nil {
		run = v.Report.CIRun
	} else {
		run = v.Summary.CIRun
	}
	return &Parcel{link: link.orRun(run), mark: "proof.sigstore.json sha256: " + e.signature, check: verifyAdvice("ARTIFACT.zip")}
}

// member copies one proof out of a suite, and verifies it by itself, as its reader will.
func (e *Evidence) member(dir string) (*Evidence, error) {
	files, err := fs.Sub(e.archive, dir)
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(e.dir.Path, "member")
	defer func() { _ = os.RemoveAll(folder) }()
	if err := os.CopyFS(folder, files); err != nil {
		return nil, err
	}
	return Load(folder, e.options)
}
