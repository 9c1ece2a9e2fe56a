#!/bin/sh
# Usage: api-check.sh APIDIFF COMMIT PACKAGE...
# Fails if a program that used the packages at COMMIT might no longer compile.
set -eu
apidiff=$PWD/$1 base=$2
shift 2
export GOFLAGS=-trimpath LC_ALL=C

if ! git cat-file -e "$base^{commit}" 2>/dev/null; then
	echo "api-check: this clone lacks commit $base, which the Go API is compared with" >&2
	echo "in a shallow clone, run: git fetch --unshallow" >&2
	exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/old"
git archive "$base" | tar -x -C "$work/old"
go build -o "$work/members" scripts/apimembers.go

for package; do
	(cd "$work/old" && "$apidiff" -w "$work/old.export" "./$package" && "$work/members" "./$package") >"$work/old.members"
	"$work/members" "./$package" >"$work/new.members"
	# apidiff exits 0 whatever it finds.
	"$apidiff" -incompatible "$work/old.export" "./$package" >"$work/found"
	# A type that moved to an inner package under the same name breaks nobody, but
	# apidiff calls it changed and looks no further. The lists of members cover those
	# types. RulesVersion is a constant that is meant to rise.
	sed -e 's|browserproof/[a-z0-9/]*\.||g' -e '/: changed from \(.*\) to \1$/d' \
		-e '/^- RulesVersion: value changed/d' "$work/found" >"$work/changes"
	comm -23 "$work/old.members" "$work/new.members" | sed 's/^/- removed or changed: /' >>"$work/changes"
	sed "s/^/$package: /" "$work/changes" >>"$work/all"
done

if [ -s "$work/all" ]; then
	echo "api-check: these changes break programs that were written for commit $base" >&2
	cat "$work/all" >&2
	exit 1
fi
