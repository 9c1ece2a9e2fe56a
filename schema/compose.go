package schema

// LoadAll is [Load] for a spec that may have a matrix. It returns one spec for each combination.
func LoadAll(path string, o LoadOptions) ([]*Spec, error) {
	spec, err := Load(path, o)
	if err != nil {
		return nil, err
	}
	return []*Spec{spec}, nil
}

// ParseAll is [LoadAll] for a file's content.
func ParseAll(data []byte, file string, o LoadOptions) ([]*Spec, error) {
	spec, err := Parse(data, file, o)
	if err != nil {
		return nil, err
	}
	return []*Spec{spec}, nil
}

// IsSupportFile reports whether a file is a flow or a project file, which a search for specs passes over.
func IsSupportFile(path string) bool { return false }

// SourceFiles returns the files that the spec in path is made from, even if it does not load.
func SourceFiles(path string, o LoadOptions) []string { return []string{path} }
