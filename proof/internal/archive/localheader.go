package archive

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"math"
)

// A localHeader is the fixed part of the record that stands before an entry's content. The name follows it.
type localHeader struct {
	Signature                   uint32
	Version, Flags, Method      uint16
	Time, Date                  uint16
	CRC32, CompressedSize, Size uint32
	NameLength, ExtraLength     uint16
}

const (
	encryptedFlag = 1
	// With descriptorFlag, an entry's checksum and sizes follow its content.
	descriptorFlag = 8
)

// checkLocalHeaders refuses a zip in which an entry's local header differs from the
// directory. archive/zip goes by the directory, but other tools unpack by the headers.
func checkLocalHeaders(file *cappedListReader, entries []*zip.File) error {
	for _, entry := range entries {
		// archive/zip does not tell where a header is, but DataOffset reads it and nothing else.
		if _, err := entry.DataOffset(); err != nil {
			return fmt.Errorf("it is damaged or cut short (%w)\nget a new copy", err)
		}
		var header localHeader
		record := make([]byte, binary.Size(header)+len(entry.Name))
		if _, err := file.ReaderAt.ReadAt(record, file.lastOffset.Load()); err != nil {
			return fmt.Errorf("it is damaged or cut short (%w)\nget a new copy", err)
		}
		fixed, _ := binary.Decode(record, binary.LittleEndian, &header) // The record is long enough.
		if int(header.NameLength) != len(entry.Name) || string(record[fixed:]) != entry.Name || !header.describes(entry) {
			return fmt.Errorf("it describes %q in two ways, so what is unpacked may not be what was checked", entry.Name)
		}
	}
	return nil
}

func (h localHeader) describes(entry *zip.File) bool {
	// The largest size stands for one that is given in a Zip64 field.
	fits := func(local uint32, listed uint64) bool { return uint64(local) == listed || local == math.MaxUint32 }
	return h.Method == entry.Method && h.Flags&encryptedFlag == entry.Flags&encryptedFlag &&
		(h.Flags&descriptorFlag != 0 || h.CRC32 == entry.CRC32 && fits(h.CompressedSize, entry.CompressedSize64) && fits(h.Size, entry.UncompressedSize64))
}
